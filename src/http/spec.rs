//! The OpenAPI document, made from the handlers, and its browser.

use std::sync::LazyLock;

use axum::http::{StatusCode, header};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::Serialize;
use serde_json::Value;
use utoipa::openapi::path::{Operation, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{self, Content, Object, Ref, RefOr, ResponseBuilder, Schema};
use utoipa::{OpenApi, PartialSchema, ToSchema};
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::listing::ListFormat;
use super::wire::Side;
use super::{App, Problem, access, problem};
use crate::job::rows::{self, Rows};
use crate::job::{ReadOptions, Settings};
use crate::store::Annotations;

pub fn routes() -> Router<App> {
    static DOCUMENT: LazyLock<openapi::OpenApi> = LazyLock::new(document);
    static YAML: LazyLock<String> = LazyLock::new(|| DOCUMENT.to_yaml().expect("the spec is plain data"));
    let browser = SwaggerUi::new("/docs").config(Config::from("../openapi.yaml").validator_url("none"));
    let spec = async || ([(header::CONTENT_TYPE, "application/yaml")], YAML.as_str());
    let mend = async |response: Response| match response.status() {
        StatusCode::NOT_FOUND => Problem::no_route().into_response(),
        // Relative, so that it holds under any prefix.
        status if status.is_redirection() => Redirect::to("docs/").into_response(),
        _ => response,
    };
    Router::from(browser)
        .layer(map_response(mend))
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
    components(schemas(Problem, ListFormat, Side)),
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
            let problem = problem.content(problem::MEDIA_TYPE, content).build();
            operation.responses.responses.insert("default".into(), problem.into());
        }
    }
    for (name, schema) in document.components.iter_mut().flat_map(|components| &mut components.schemas) {
        if let RefOr::T(schema) = schema {
            simplify(name, schema);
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
            && let Some(example) = serde_json::json!(parameter).get("example")
            && let Some(RefOr::T(Schema::Object(schema))) = &mut parameter.schema
        {
            schema.examples = vec![example.clone()];
            *parameter = ParameterBuilder::from(std::mem::take(parameter)).example(None).build();
        }
    }
}

/// Describes the CSV and NDJSON forms of a list that has them.
fn add_downloads(operation: &mut Operation) {
    let columns = match operation.operation_id.as_deref() {
        Some("list_matches") => rows::Matches::COLUMNS,
        Some("list_unmatched") => rows::Unmatched::COLUMNS,
        Some("list_candidates") => rows::Candidates::COLUMNS,
        Some("list_interchangeable") => rows::Interchangeable::COLUMNS,
        Some("list_diff") => rows::Diff::COLUMNS,
        Some("list_anchors") => rows::Anchors::COLUMNS,
        _ => return,
    };
    let Some(RefOr::T(response)) = operation.responses.responses.get_mut("200") else { return };
    let mut csv = Content::new(Some(String::schema()));
    csv.example = Some(format!("{}\n", columns.join(",")).into());
    response.content.insert("text/csv".into(), csv.into());
    response.content.insert("application/x-ndjson".into(), Content::new(Some(String::schema())).into());
}

// The types below only describe requests. `job_request` reads them, without copying their graphs.

/// A file, plain or gzipped.
#[derive(Serialize, ToSchema)]
#[schema(value_type = String, format = Binary, example = "ada,bea\nbea,cyd\n")]
pub struct File(Vec<u8>);

/// A stored graph's id, or a graph inline.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
#[expect(dead_code)]
enum GraphInput {
    Id(String),
    Inline(InlineGraph),
}

/// A graph as its edges.
#[derive(Serialize, ToSchema)]
struct InlineGraph {
    /// `[from, to]` or `[from, to, weight]` rows.
    #[schema(example = json!([["ada", "bea"], ["bea", "cyd"]]))]
    edges: Vec<Vec<Value>>,
    /// Nodes that may have no edge.
    #[schema(example = json!(["dan"]))]
    nodes: Option<Vec<String>>,
    /// Whether each edge is an arc from its first node to its second. False by default.
    #[schema(example = false)]
    directed: Option<bool>,
}

/// A job in JSON.
#[derive(Serialize, ToSchema)]
#[schema(as = JobRequest)]
pub struct JobJson {
    /// The graph whose nodes are to be found.
    source: GraphInput,
    /// The graph to find them in.
    target: GraphInput,
    /// The right `[source, target]` pairs, used for `evaluation` and for nothing else.
    #[schema(example = json!([["ada", "n17"]]))]
    truth: Option<Vec<Vec<String>>>,
    /// `[source, target]` pairs known to be right, which stay fixed.
    #[schema(example = json!([["ada", "n17"]]))]
    seeds: Option<Vec<Vec<String>>>,
    /// `[source, target, score]` rows, such as BLAST scores: evidence, not constraints.
    #[schema(example = json!([["bea", "n4", 0.8]]))]
    prior: Option<Vec<Vec<Value>>>,
    /// `[node, label]` rows. Nodes match only within a label; those with none share one.
    #[schema(example = json!([["ada", "person"]]))]
    source_labels: Option<Vec<Vec<String>>>,
    /// The same for the target.
    #[schema(example = json!([["n17", "person"]]))]
    target_labels: Option<Vec<Vec<String>>>,
    /// `[node, number, …]` rows: evidence.
    #[schema(example = json!([["ada", 0.5, 12]]))]
    source_features: Option<Vec<Vec<Value>>>,
    /// The same for the target, with the same columns.
    #[schema(example = json!([["n17", 0.4, 12]]))]
    target_features: Option<Vec<Vec<Value>>>,
    #[serde(flatten)]
    #[schema(inline)]
    settings: Settings,
    #[serde(flatten)]
    #[schema(inline)]
    annotations: Annotations,
}

/// A job as a form.
#[derive(ToSchema)]
#[expect(dead_code)]
pub struct JobForm {
    /// The graph whose nodes are to be found: a file, or a stored graph's id.
    source: File,
    /// The graph to find them in: a file, or a stored graph's id.
    target: File,
    /// The right pairs, used for `evaluation` and for nothing else.
    truth: Option<File>,
    /// Pairs known to be right, which stay fixed. A job's matches file is accepted as it is.
    seeds: Option<File>,
    /// Rows of source, target and score, such as BLAST scores: evidence, not constraints.
    prior: Option<File>,
    /// Rows of node and label. Nodes match only within a label; those with none share one.
    source_labels: Option<File>,
    /// The same for the target.
    target_labels: Option<File>,
    /// Rows of a node and numbers: evidence.
    source_features: Option<File>,
    /// The same for the target, with the same columns.
    target_features: Option<File>,
    #[serde(flatten)]
    #[schema(inline)]
    settings: Settings,
    #[serde(flatten)]
    #[schema(inline)]
    read_options: ReadOptions,
    #[serde(flatten)]
    #[schema(inline)]
    annotations: Annotations,
}
