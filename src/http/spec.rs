//! The OpenAPI document, made from the handlers, and its browser.

use std::sync::{Arc, LazyLock};

use axum::extract::Path;
use axum::http::header;
use axum::response::{Html, Redirect};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;
use utoipa::openapi::path::{Operation, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{
    self, Content, Header, KnownFormat, Object, Ref, RefOr, ResponseBuilder, Schema, SchemaFormat, Type,
};
use utoipa::{OpenApi, PartialSchema};

use super::listing::ListFormat;
use super::row_schemas::Side;
use super::views::GraphFormat;
use super::{App, Problem, access, problem};
use crate::job::download::FileFormat;
use crate::job::request::own_hint_names;
use crate::job::rows::{Anchors, List, Rows, SIDES};

pub fn routes() -> Router<App> {
    static DOCUMENT: LazyLock<openapi::OpenApi> = LazyLock::new(document);
    static YAML: LazyLock<String> = LazyLock::new(|| DOCUMENT.to_yaml().expect("the spec is plain data"));
    let spec = async || ([(header::CONTENT_TYPE, "application/yaml")], YAML.as_str());
    let swagger_file = async |Path(name): Path<String>| {
        let file = utoipa_swagger_ui::serve(&name, Arc::default()).ok().flatten();
        let file = file.ok_or_else(Problem::no_route)?;
        Ok::<_, Problem>(([(header::CONTENT_TYPE, file.content_type)], file.bytes))
    };
    Router::new()
        // Relative, so that it holds under any prefix.
        .route("/docs", get(Redirect::to("docs/")))
        .route("/docs/", get(Html(include_str!("../../web/docs.html"))))
        .route("/docs/{name}", get(swagger_file))
        .route("/openapi.yaml", get(spec))
        .route("/openapi.json", get(async || Json(&*DOCUMENT)))
}

#[derive(OpenApi)]
#[openapi(
    info(
        title = "iteralign",
        description = "Finds which node of one graph is which node of another, from structure alone. \
            Submit a job, wait for it, and read its matches."
    ),
    components(schemas(Problem, ListFormat, GraphFormat, Side)),
    tags(
        (name = "graphs", description = "Graphs that are uploaded once and used by any number of jobs."),
        (name = "jobs", description = "Submitting alignments and following them."),
        (name = "results", description = "What a job that has succeeded gives, in the user's node names."),
        (name = "operations", description = "For whoever runs the service."),
    )
)]
struct Outline;

pub fn outline() -> openapi::OpenApi {
    let mut outline = Outline::openapi();
    outline.info.license = outline.info.license.filter(|license| !license.name.is_empty());
    // The default is the host's root, which under a path prefix is another application.
    outline.servers = Some(vec![openapi::Server::new(".")]);
    outline
}

fn document() -> openapi::OpenApi {
    let mut document = super::api().into_openapi();
    let mut bearer = Http::new(HttpAuthScheme::Bearer);
    bearer.description = Some("One of the server's `--api-keys`. A server without keys needs none.".into());
    document.components.get_or_insert_default().add_security_scheme("api_key", SecurityScheme::Http(bearer));
    let key_or_none = vec![SecurityRequirement::new("api_key", [""; 0]), SecurityRequirement::default()];
    for (path, item) in &mut document.paths.paths {
        for operation in [&mut item.get, &mut item.post, &mut item.delete].into_iter().flatten() {
            add_downloads(operation);
            keep_examples_out_of_forms(operation);
            operation.security = (!access::is_public(path)).then(|| key_or_none.clone());
            let content = Content::new(Some(Ref::from_schema_name("Problem")));
            let problem = ResponseBuilder::new().description("The request failed; `code` says how.");
            let seconds = Header::builder().schema(Some(u32::schema()));
            let seconds =
                seconds.description(Some("With 429 and 503: the seconds to wait before trying again."));
            let problem = problem.header("Retry-After", seconds.build());
            let problem = problem.content(problem::MEDIA_TYPE, content).build();
            operation.responses.responses.insert("default".into(), problem.into());
        }
    }
    for (name, schema) in document.components.iter_mut().flat_map(|components| &mut components.schemas) {
        if let RefOr::T(schema) = schema {
            simplify(name, schema);
            if let ("JobRequest" | "JobForm", Schema::Object(job)) = (name.as_str(), schema) {
                add_own_hints(job);
                if name == "JobForm" {
                    leave_blank(job);
                }
            }
        }
    }
    document
}

/// Client generators and Swagger UI's forms do best with plain objects and named items.
fn simplify(name: &str, schema: &mut Schema) {
    if let Schema::AllOf(parts) = schema {
        let mut whole = Object::new();
        whole.description = parts.description.take();
        for part in parts.items.drain(..).rev() {
            let RefOr::T(Schema::Object(part)) = part else {
                panic!("{name} flattens a schema that is not inline")
            };
            whole.properties.extend(part.properties);
            whole.required.extend(part.required);
        }
        *schema = Schema::Object(whole);
    }
    if let (Some(item), Schema::Object(page)) = (name.strip_prefix("Page_"), schema)
        && let Some(RefOr::T(Schema::Array(items))) = page.properties.get_mut("items")
    {
        items.items = RefOr::<Schema>::Ref(Ref::from_schema_name(item)).into();
    }
}

/// Swagger UI fills its forms with each `example`, and a request with every optional parameter set
/// fails. It leaves a schema's `examples` alone.
fn keep_examples_out_of_forms(operation: &mut Operation) {
    for parameter in operation.parameters.iter_mut().flatten() {
        if let RefOr::T(parameter) = parameter
            && parameter.parameter_in != ParameterIn::Path
            // The field is private.
            && let Some(example) = json!(parameter).get("example")
            && let Some(RefOr::T(Schema::Object(schema))) = &mut parameter.schema
        {
            schema.examples = vec![example.clone()];
            *parameter = ParameterBuilder::from(std::mem::take(parameter)).example(None).build();
        }
    }
}

/// Each reading hint also exists for one graph, as in `source.header`.
fn add_own_hints(job: &mut Object) {
    for (side, hint) in SIDES.into_iter().flat_map(|side| own_hint_names().map(move |hint| (side, hint))) {
        let mut own = job.properties[hint].clone();
        if let RefOr::T(Schema::Object(own)) = &mut own {
            own.description = Some(format!("The hint `{hint}` for the {side}'s file alone."));
        }
        job.properties.insert(format!("{side}.{hint}"), own);
    }
}

/// Swagger UI fills each field of a form with its first example, and a job with every field set fails.
/// A blank field counts as left out.
fn leave_blank(form: &mut Object) {
    for field in form.properties.values_mut() {
        match field {
            RefOr::T(Schema::Object(field)) => {
                let blank = if field.additional_properties.is_some() { json!({}) } else { json!("") };
                field.examples = [blank].into_iter().chain(field.example.take()).collect();
            }
            RefOr::T(Schema::OneOf(field)) => field.examples = vec![json!("")],
            _ => {}
        }
    }
}

/// Describes the files that a list of results also comes as.
fn add_downloads(operation: &mut Operation) {
    let name = operation.operation_id.as_deref().and_then(|id| id.strip_prefix("list_"));
    let lists = List::ALL.map(|list| (list.name(), list.columns()));
    let mut lists = lists.into_iter().chain([(Anchors::NAME, Anchors::names())]);
    let Some((_, columns)) = lists.find(|list| Some(list.0) == name) else { return };
    let Some(RefOr::T(response)) = operation.responses.responses.get_mut("200") else { return };
    for format in FileFormat::ALL {
        let is_text = matches!(format, FileFormat::Csv | FileFormat::Ndjson);
        let binary = Object::builder()
            .schema_type(Type::String)
            .format(Some(SchemaFormat::KnownFormat(KnownFormat::Binary)));
        let mut content = Content::new(Some(if is_text { String::schema() } else { binary.into() }));
        content.example = (format == FileFormat::Csv).then(|| format!("{}\n", columns.join(",")).into());
        response.content.insert(format.media_type().split(';').take(1).collect(), content.into());
    }
}
