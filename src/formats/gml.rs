pub fn read(_: &str, _: &mut super::Builder) -> super::error::Result<()> {
    Err(super::error::malformed("this format cannot be read yet"))
}
pub fn starts_document(_: &str) -> bool {
    false
}
