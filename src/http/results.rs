//! What a job that has succeeded gives: `/jobs/{id}/matches` and its kin.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;

use super::extract::{Id, Query};
use super::listing::{Page, RowPaging, within};
use super::row_schemas::{Candidate, DifferingEdge, InterchangeableNode, Match, Side, UnmatchedNode};
use super::{App, Problem};
use crate::graph::NodeId;
use crate::job::Aligned;
use crate::job::rows::{self, Change, SIDES};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct MatchFilter {
    /// Only the match of the source node with this name.
    #[param(example = "ada")]
    source: Option<String>,
    /// Only the match of the target node with this name.
    #[param(example = "n17")]
    target: Option<String>,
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
/// One-to-one, in the order of the source's names. Each download is accepted as it is
/// as another job's `seeds` or `start`. 409 until the job has succeeded.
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
    let aligned = result(&app, &id).await?;
    let source = find_node(&aligned, 0, filter.source)?;
    let target = find_node(&aligned, 1, filter.target)?;
    let search = filter.search.map(|text| text.to_lowercase());
    let filter = rows::MatchFilter { source, target, min_confidence, max_confidence, search };
    paging.respond(|| rows::Matches(aligned, filter)).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct NodeFilter {
    /// Only the nodes of this graph.
    #[param(example = "source")]
    graph: Option<Side>,
    /// Only nodes whose name holds this text, in any letter case.
    #[param(example = "ze")]
    search: Option<String>,
}

/// List the unmatched nodes
///
/// The nodes with no partner: the source's, then the target's.
#[utoipa::path(get, path = "/jobs/{id}/unmatched", tag = "results", params(Id, NodeFilter, RowPaging),
    responses((status = 200, description = "The unmatched nodes.", body = Page<UnmatchedNode>)))]
pub async fn list_unmatched(
    State(app): State<App>,
    Id { id }: Id,
    Query(only, paging): Query<NodeFilter, RowPaging>,
) -> Result<Response, Problem> {
    let aligned = result(&app, &id).await?;
    let (side, search) = (only.graph.map(|side| side as usize), only.search.map(|text| text.to_lowercase()));
    paging.respond(move || rows::Unmatched(aligned, side, search)).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct EdgeFilter {
    /// Only the edges that this graph alone has.
    #[param(example = "source")]
    graph: Option<Side>,
    /// Only this kind of change.
    #[param(example = "weight")]
    change: Option<Change>,
}

/// List the edges that differ
///
/// The edges that only the source has under the alignment, then those that only the target has.
/// An edge with an unmatched end is among them. Last come the edges that both have with another type
/// or weight, if the job used those.
#[utoipa::path(get, path = "/jobs/{id}/diff", tag = "results", params(Id, EdgeFilter, RowPaging),
    responses((status = 200, description = "The differing edges.", body = Page<DifferingEdge>)))]
pub async fn list_diff(
    State(app): State<App>,
    Id { id }: Id,
    Query(only, paging): Query<EdgeFilter, RowPaging>,
) -> Result<Response, Problem> {
    let aligned = result(&app, &id).await?;
    paging.respond(move || rows::Diff::new(aligned, only.graph.map(|side| side as usize), only.change)).await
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
    let aligned = result(&app, &id).await?;
    let source = find_node(&aligned, 0, only.source)?;
    paging.respond(move || rows::Candidates(aligned, source)).await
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
    let aligned = result(&app, &id).await?;
    let source = find_node(&aligned, 0, only.source)?;
    paging.respond(move || rows::Interchangeable(aligned, source)).await
}

/// The result of a job that has succeeded.
pub async fn result(app: &App, id: &str) -> Result<Aligned, Problem> {
    let job = app.store.job(id).await?;
    app.store.result(&job).await?.ok_or_else(|| {
        let code = if job.status.is_final() { "no_result" } else { "job_not_finished" };
        let detail = format!("the job has no result: its status is {}", job.status.name());
        Problem::new(StatusCode::CONFLICT, code, detail)
    })
}

/// The node that the parameter `source` or `target` names, if it is given.
pub fn find_node(aligned: &Aligned, side: usize, name: Option<String>) -> Result<Option<NodeId>, Problem> {
    let Some(name) = name else { return Ok(None) };
    aligned.graphs[side].names().find(&name).map(Some).ok_or_else(|| {
        let detail = format!("the {} graph has no node {name:?}", SIDES[side]);
        Problem::new(StatusCode::NOT_FOUND, "unknown_node", detail).in_field(SIDES[side])
    })
}
