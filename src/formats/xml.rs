pub fn root_name(_: &str) -> super::error::Result<Option<String>> {
    Ok(None)
}
