//! What a job that has succeeded gives: `/jobs/{id}/matches` and its kin.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;

use super::extract::{Id, Query};
use super::listing::{Page, RowPaging, within};
use super::wire::{Candidate, DifferingEdge, InterchangeableNode, Match, Side, UnmatchedNode};
use super::{App, Problem};
use crate::graph::NodeId;
use crate::job::{Aligned, Neighbourhoods, neighbourhoods, rows};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct MatchFilter {
    /// Only the match of the source node with this name.
    #[param(example = "ada")]
    source: Option<String>,
    /// Only matches with at least this confidence.
    #[param(minimum = 0, maximum = 1, example = 0.9)]
    min_confidence: Option<f32>,
    /// Only matches with at most this confidence.
    #[param(minimum = 0, maximum = 1, example = 1.0)]
    max_confidence: Option<f32>,
    /// Only matches in which either name holds this text, in any letter case.
    #[param(example = "ad")]
    search: Option<String>,
}

/// List the matches
///
/// One-to-one, in the order of the source's names. The CSV and the NDJSON are accepted as they are
/// as another job's `seeds`. 409 until the job has succeeded.
#[utoipa::path(get, path = "/jobs/{id}/matches", tag = "results", params(Id, MatchFilter, RowPaging),
    responses((status = 200, description = "The matches.", body = Page<Match>)))]
pub async fn list_matches(
    State(app): State<App>,
    Id { id }: Id,
    Query(filter, paging): Query<MatchFilter, RowPaging>,
) -> Result<Response, Problem> {
    let probability =
        |name, value: Option<f32>| value.map(|value| within(name, value, 0.0..=1.0)).transpose();
    let min_confidence = probability("min_confidence", filter.min_confidence)?;
    let max_confidence = probability("max_confidence", filter.max_confidence)?;
    let (aligned, source) = result(&app, &id, filter.source).await?;
    let search = filter.search.map(|text| text.to_lowercase());
    let filter = rows::MatchFilter { source, min_confidence, max_confidence, search };
    paging.respond("matches", || rows::Matches(aligned, filter)).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OfGraph {
    /// Only the rows of this graph.
    #[param(example = "source")]
    graph: Option<Side>,
}

/// List the unmatched nodes
///
/// The nodes with no partner: the source's, then the target's.
#[utoipa::path(get, path = "/jobs/{id}/unmatched", tag = "results", params(Id, OfGraph, RowPaging),
    responses((status = 200, description = "The unmatched nodes.", body = Page<UnmatchedNode>)))]
pub async fn list_unmatched(
    State(app): State<App>,
    Id { id }: Id,
    Query(only, paging): Query<OfGraph, RowPaging>,
) -> Result<Response, Problem> {
    let (aligned, _) = result(&app, &id, None).await?;
    paging.respond("unmatched", move || rows::Unmatched(aligned, only.graph.map(|side| side as usize))).await
}

/// List the edges that differ
///
/// The edges that only the source has under the alignment, then those that only the target has.
/// An edge with an unmatched end is among them.
#[utoipa::path(get, path = "/jobs/{id}/diff", tag = "results", params(Id, OfGraph, RowPaging),
    responses((status = 200, description = "The differing edges.", body = Page<DifferingEdge>)))]
pub async fn list_diff(
    State(app): State<App>,
    Id { id }: Id,
    Query(only, paging): Query<OfGraph, RowPaging>,
) -> Result<Response, Problem> {
    let (aligned, _) = result(&app, &id, None).await?;
    paging.respond("diff", move || rows::Diff(aligned, only.graph.map(|side| side as usize))).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OfSource {
    /// Only the rows that concern the source node with this name.
    #[param(example = "ada")]
    source: Option<String>,
}

/// List the candidates
///
/// Up to ten likely partners for each source node, best first.
#[utoipa::path(get, path = "/jobs/{id}/candidates", tag = "results", params(Id, OfSource, RowPaging),
    responses((status = 200, description = "The candidates.", body = Page<Candidate>)))]
pub async fn list_candidates(
    State(app): State<App>,
    Id { id }: Id,
    Query(only, paging): Query<OfSource, RowPaging>,
) -> Result<Response, Problem> {
    let (aligned, source) = result(&app, &id, only.source).await?;
    paging.respond("candidates", move || rows::Candidates(aligned, source)).await
}

/// List the interchangeable nodes
///
/// Nodes that structure cannot tell apart, so that a match could as well have had any of their
/// group. With `source`, the group of that node and the group of its partner.
#[utoipa::path(get, path = "/jobs/{id}/interchangeable", tag = "results", params(Id, OfSource, RowPaging),
    responses((status = 200, description = "The nodes that are in a group.", body = Page<InterchangeableNode>)))]
pub async fn list_interchangeable(
    State(app): State<App>,
    Id { id }: Id,
    Query(only, paging): Query<OfSource, RowPaging>,
) -> Result<Response, Problem> {
    let (aligned, source) = result(&app, &id, only.source).await?;
    paging.respond("interchangeable", move || rows::Interchangeable(aligned, source)).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Around {
    /// The source node's name.
    #[param(required = true, value_type = String, example = "ada")]
    source: Option<String>,
    /// The most neighbours on each side; 40 by default.
    #[param(minimum = 1, maximum = 200, example = 40)]
    limit: Option<usize>,
}

/// Get the neighbourhoods of a match
///
/// A source node and its partner, each with its neighbours and the edges among them, marked
/// conserved or not; also the node's candidates, and the nodes that each is interchangeable with.
#[utoipa::path(get, path = "/jobs/{id}/neighbourhood", tag = "results", params(Id, Around),
    responses((status = 200, description = "Both neighbourhoods.", body = Neighbourhoods)))]
pub async fn get_neighbourhood(
    State(app): State<App>,
    Id { id }: Id,
    Query(around, _): Query<Around>,
) -> Result<Json<Neighbourhoods>, Problem> {
    let limit = within("limit", around.limit.unwrap_or(40), 1..=200)?;
    let (aligned, source) = result(&app, &id, around.source).await?;
    let source = source.ok_or_else(|| Problem::bad_parameter("source", "is missing"))?;
    Ok(Json(tokio::task::spawn_blocking(move || neighbourhoods(&aligned, source, limit)).await?))
}

/// The job's result, and the source node with this name.
async fn result(app: &App, id: &str, source: Option<String>) -> Result<(Aligned, Option<NodeId>), Problem> {
    let job = app.store.job(id).await?;
    let Some(aligned) = app.store.result(&job).await? else {
        let code = if job.status.is_final() { "no_result" } else { "job_not_finished" };
        let detail = format!("the job has no result: its status is {}", job.status.name());
        return Err(Problem::new(StatusCode::CONFLICT, code, detail));
    };
    let find = |name: String| {
        let detail = || format!("the source graph has no node {name:?}");
        let unknown = || Problem::new(StatusCode::NOT_FOUND, "unknown_node", detail()).in_field("source");
        aligned.graphs[0].names().find(&name).ok_or_else(unknown)
    };
    let source = source.map(find).transpose()?;
    Ok((aligned, source))
}
