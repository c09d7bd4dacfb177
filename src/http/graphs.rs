//! `/graphs`

use axum::Json;
use axum::body::Body;
use axum::extract::{RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use serde::Deserialize;
use utoipa::IntoParams;

use super::extract::{Id, Query};
use super::idempotency::{IdempotencyKey, fingerprint};
use super::listing::{Page, Paging};
use super::request_schemas::File;
use super::wire::Graph;
use super::{App, Problem};
use crate::formats::{Hints, Limits, read_graph};
use crate::job::ReadOptions;
use crate::store::{GraphRecord, Idempotency, NewGraph};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Upload {
    /// A name to know the graph by. Give the file's, whose extension helps in reading it.
    #[param(example = "a.csv")]
    name: Option<String>,
    /// Whether the edges have directions. By default only if the file says so.
    #[param(example = false)]
    directed: Option<bool>,
}

impl Upload {
    fn to_hints(&self) -> Hints {
        let mut hints = Hints::default();
        (hints.name, hints.directed) = (self.name.clone(), self.directed);
        hints
    }
}

/// Upload a graph
///
/// The body is the file, plain or gzipped, with any content type. The format is recognised from
/// the content and the name. The answer says how the file was read and what was dropped.
#[utoipa::path(post, path = "/graphs", tag = "graphs", params(Upload, ReadOptions, IdempotencyKey),
    request_body(content = inline(File), content_type = "application/octet-stream", description = "The graph file."),
    responses((status = 201, description = "The graph is stored.", body = Graph,
        headers(("Location" = String, description = "The graph's path.")))))]
pub async fn upload_graph(
    State(app): State<App>,
    Query(upload, options): Query<Upload, ReadOptions>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    body: Body,
) -> Result<impl IntoResponse, Problem> {
    let key = IdempotencyKey::of(&headers)?.key;
    let (mut held, body) = app.intake.admit(body)?;
    let (hints, bytes) = (options.over(upload.to_hints()), held.spool.store_body(body).await?);
    let mut idempotency = None;
    if let Some(key) = key {
        let (file, most_bytes) = (bytes.clone(), app.config.limits.bytes);
        let hash = move || Ok(upload_fingerprint(&query.unwrap_or_default(), &file, most_bytes));
        let given = idempotency.insert(Idempotency { key, fingerprint: held.scan(bytes.len(), hash).await? });
        if let Some(first) = app.store.graph_for_key(given).await? {
            return Ok(created(first));
        }
    }
    let read = held.read(bytes.len(), move |room| {
        let (bytes, hints) = (bytes.clone(), hints.clone());
        room.run(move |allowance| read_upload(&bytes, &hints, &allowance.limits(1)))
    });
    let new = read.await?;
    Ok(created(app.store.add_graph(new, idempotency.as_ref()).await?))
}

fn created(graph: GraphRecord) -> impl IntoResponse {
    (StatusCode::CREATED, [(header::LOCATION, format!("/graphs/{}", graph.id))], Json(Graph::from(graph)))
}

fn upload_fingerprint(query: &str, file: &[u8], most_bytes: usize) -> String {
    let mut parameters: Vec<_> = form_urlencoded::parse(query.as_bytes()).collect();
    parameters.sort();
    let parameters = parameters.iter().map(|(name, value)| (&**name, value.as_bytes()));
    fingerprint(parameters.chain([("", file)]), most_bytes)
}

pub fn read_upload(bytes: &[u8], hints: &Hints, limits: &Limits) -> Result<NewGraph, Problem> {
    if hints.name.as_ref().is_some_and(|name| name.len() > limits.name_bytes) {
        return Err(Problem::bad_parameter("name", format!("is over {} bytes long", limits.name_bytes)));
    }
    // A form around the file would otherwise be read as edges.
    let starts_a_part =
        |line: &[u8]| line.to_ascii_lowercase().starts_with(b"content-disposition: form-data");
    if bytes.starts_with(b"--")
        && bytes[..bytes.len().min(512)].split(|&byte| byte == b'\n').any(starts_a_part)
    {
        return Err(Problem::malformed("send the file itself, not a form: curl --data-binary @FILE"));
    }
    Ok(NewGraph::new(hints.name.clone(), read_graph(bytes, hints, limits)?))
}

/// List the graphs
///
/// Newest first, with those that came inside jobs.
#[utoipa::path(get, path = "/graphs", tag = "graphs", params(Paging),
    responses((status = 200, description = "A page of graphs.", body = Page<Graph>)))]
pub async fn list_graphs(
    State(app): State<App>,
    Query(paging, _): Query<Paging>,
) -> Result<Json<Page<Graph>>, Problem> {
    let limit = paging.limit()?;
    let graphs = app.store.list_graphs(paging.id()?.as_deref(), limit + 1).await?;
    Ok(Json(Page::cut(graphs.into_iter().map(Graph::from).collect(), limit, |graph| graph.id.clone())))
}

/// Get a graph
///
/// Its size, and how its file was read.
#[utoipa::path(get, path = "/graphs/{id}", tag = "graphs", params(Id),
    responses((status = 200, description = "The graph.", body = Graph)))]
pub async fn get_graph(State(app): State<App>, Id { id }: Id, _: Query) -> Result<Json<Graph>, Problem> {
    Ok(Json(app.store.graph_record(&id).await?.into()))
}

/// Delete a graph
///
/// Refused with 409 while any job uses it, finished or not: results take their names from it.
#[utoipa::path(delete, path = "/graphs/{id}", tag = "graphs", params(Id),
    responses((status = 204, description = "The graph is deleted.")))]
pub async fn delete_graph(State(app): State<App>, Id { id }: Id, _: Query) -> Result<StatusCode, Problem> {
    app.store.delete_graph(&id).await?;
    app.free_space().await;
    Ok(StatusCode::NO_CONTENT)
}
