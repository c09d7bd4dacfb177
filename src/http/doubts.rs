//! What to check in a result, and what was learned: `/jobs/{id}/questions` and its kin.

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;

use super::extract::{Id, Query};
use super::listing::{Page, RowPaging};
use super::results::result;
use super::row_schemas::{AmbiguousMatch, Question, SuspectSeed, TypeMatch};
use super::{App, Problem};
use crate::job::rows;

/// List the questions
///
/// The source nodes whose true partner would tell the most, best first. Give the answers as `seeds`
/// in a job that is `based_on` this one.
#[utoipa::path(get, path = "/jobs/{id}/questions", tag = "results", params(Id, RowPaging),
    responses((status = 200, description = "The questions.", body = Page<Question>)))]
pub async fn list_questions(
    State(app): State<App>,
    Id { id }: Id,
    Query(paging, _): Query<RowPaging>,
) -> Result<Response, Problem> {
    let aligned = result(&app, &id).await?;
    paging.respond(|| rows::Questions(aligned)).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OfAmbiguity {
    /// Only the rows of the ambiguity with this number.
    #[param(minimum = 1, example = 1)]
    ambiguity: Option<u64>,
}

/// List the ambiguities
///
/// An ambiguity is a set of matches that could change together, such as a mirror image or two equal
/// modules. There is a row for each match that would change, and the largest doubt comes first.
#[utoipa::path(get, path = "/jobs/{id}/ambiguities", tag = "results", params(Id, OfAmbiguity, RowPaging),
    responses((status = 200, description = "The matches that could change.", body = Page<AmbiguousMatch>)))]
pub async fn list_ambiguities(
    State(app): State<App>,
    Id { id }: Id,
    Query(only, paging): Query<OfAmbiguity, RowPaging>,
) -> Result<Response, Problem> {
    let aligned = result(&app, &id).await?;
    paging.respond(move || rows::Ambiguities(aligned, only.ambiguity)).await
}

/// List the suspect seeds
///
/// The seeds that the graphs contradict. They are still among the matches, with a low confidence.
#[utoipa::path(get, path = "/jobs/{id}/suspect_seeds", tag = "results", params(Id, RowPaging),
    responses((status = 200, description = "The suspect seeds.", body = Page<SuspectSeed>)))]
pub async fn list_suspect_seeds(
    State(app): State<App>,
    Id { id }: Id,
    Query(paging, _): Query<RowPaging>,
) -> Result<Response, Problem> {
    let aligned = result(&app, &id).await?;
    paging.respond(|| rows::SuspectSeeds(aligned)).await
}

/// List the corresponding edge types
///
/// Which of the source's types was found to be which of the target's, commonest first. The list is
/// empty unless the job is `typed`.
#[utoipa::path(get, path = "/jobs/{id}/types", tag = "results", params(Id, RowPaging),
    responses((status = 200, description = "The pairs of types.", body = Page<TypeMatch>)))]
pub async fn list_types(
    State(app): State<App>,
    Id { id }: Id,
    Query(paging, _): Query<RowPaging>,
) -> Result<Response, Problem> {
    let aligned = result(&app, &id).await?;
    paging.respond(|| rows::Types(aligned)).await
}
