pub fn read(_: &str, _: &mut super::Builder) -> super::error::Result<()> {
    Err(super::error::malformed("this format cannot be read yet"))
}
