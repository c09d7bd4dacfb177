//! Least-cost assignment.
