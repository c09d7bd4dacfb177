//! A result as something to draw: one match, all of it in groups, or both graphs merged.

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use tokio::task::spawn_blocking;
use utoipa::{IntoParams, ToSchema};

use super::extract::{Id, Query};
use super::listing::{attachment, within};
use super::results::{find_node, result};
use super::{App, Problem};
use crate::job::download::merged_graphml;
use crate::job::{Neighbourhoods, Overview, neighbourhoods, overview};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Around {
    /// The source node's name.
    #[param(required = true, value_type = String, example = "ada")]
    source: Option<String>,
    /// Any target node, to be shown as if it were the partner.
    #[param(example = "n17")]
    target: Option<String>,
    /// The most neighbours on each side; 40 by default.
    #[param(minimum = 1, maximum = 200, example = 40)]
    limit: Option<usize>,
}

/// Explain a match
///
/// A source node and its partner, each with its neighbours and the edges among them, marked
/// conserved or not. `support` has the matched neighbours and the values that speak for the pair, and
/// `rival` the same for the best other candidate.
#[utoipa::path(get, path = "/jobs/{id}/neighbourhood", tag = "results", params(Id, Around),
    responses((status = 200, description = "Both neighbourhoods.", body = Neighbourhoods)))]
pub async fn get_neighbourhood(
    State(app): State<App>,
    Id { id }: Id,
    Query(around, _): Query<Around>,
) -> Result<Json<Neighbourhoods>, Problem> {
    let limit = within("limit", around.limit.unwrap_or(40), 1..=200)?;
    let aligned = result(&app, &id).await?;
    let source = find_node(&aligned, 0, around.source)?;
    let source = source.ok_or_else(|| Problem::bad_parameter("source", "is missing"))?;
    let target = find_node(&aligned, 1, around.target)?;
    let (_, evidence) = app.store.given(&id, &aligned.graphs).await?;
    Ok(Json(spawn_blocking(move || neighbourhoods(&aligned, &evidence, source, target, limit)).await?))
}

/// Get an overview
///
/// Both graphs merged and cut into at most 60 groups of nodes, with the shared and the differing edges
/// counted within and between the groups. Its size does not grow with the graphs.
#[utoipa::path(get, path = "/jobs/{id}/overview", tag = "results", params(Id),
    responses((status = 200, description = "The groups and their links.", body = Overview)))]
pub async fn get_overview(
    State(app): State<App>,
    Id { id }: Id,
    _: Query,
) -> Result<Json<Overview>, Problem> {
    let aligned = result(&app, &id).await?;
    Ok(Json(spawn_blocking(move || overview(&aligned)).await?))
}

/// The format of the merged graph.
#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(example = "graphml")]
pub enum GraphFormat {
    Graphml,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct AsFormat {
    /// `graphml`, which is the default.
    #[param(example = "graphml")]
    format: Option<GraphFormat>,
}

/// Download the merged graph
///
/// Both graphs in one, with each match as one node. Every node and edge has `shared`, and if that is
/// false, `only_in`.
#[utoipa::path(get, path = "/jobs/{id}/graph", tag = "results", params(Id, AsFormat),
    responses((status = 200, description = "The graph.", body = String, content_type = "application/graphml+xml")))]
pub async fn get_merged_graph(
    State(app): State<App>,
    Id { id }: Id,
    Query(wanted, _): Query<AsFormat>,
) -> Result<Response, Problem> {
    let (None | Some(GraphFormat::Graphml)) = wanted.format;
    let aligned = result(&app, &id).await?;
    attachment("merged.graphml", "application/graphml+xml", || merged_graphml(aligned)).await
}
