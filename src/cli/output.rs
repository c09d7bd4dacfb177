//! Where `iteralign align` writes. A file is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{Exit, Failure};

/// A place to write that was checked before the work began.
pub struct Output {
    path: PathBuf,
    kind: Kind,
}

enum Kind {
    Standard,
    /// A pipe or a device, which must not be replaced.
    Special,
    File,
}

impl Output {
    /// `taken` holds the files that the command already reads or writes, and gains this one.
    pub fn new(path: &Path, taken: &mut Vec<PathBuf>) -> Result<Self, Failure> {
        if path == "-" {
            return Ok(Self { path: "standard output".into(), kind: Kind::Standard });
        }
        let failed = |error| cannot_write(path, error);
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(failed(ErrorKind::IsADirectory.into())),
            Ok(found)
                if !found.is_file()
                    || path.starts_with("/dev/fd")
                    || path.parent() == Some("/dev".as_ref()) =>
            {
                return Ok(Self { path: path.into(), kind: Kind::Special });
            }
            Ok(found) if found.permissions().readonly() => {
                return Err(failed(ErrorKind::PermissionDenied.into()));
            }
            _ => {}
        }
        let resolved = resolve(path).map_err(failed)?;
        if taken.contains(&resolved) {
            return Err(Exit::Usage
                .because(format!("{} is already an input or output; choose another file", path.display())));
        }
        taken.push(resolved.clone());
        draft_for(&resolved).map_err(failed)?;
        Ok(Self { path: resolved, kind: Kind::File })
    }

    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        let written = match self.kind {
            Kind::Standard => fill(&mut io::stdout().lock()).and_then(|()| io::stdout().flush()),
            Kind::Special => {
                File::options().append(true).open(&self.path).and_then(|mut file| fill(&mut file))
            }
            Kind::File => draft_for(&self.path).and_then(|mut draft| {
                fill(draft.as_file_mut())?;
                draft.as_file().sync_all()?;
                draft.persist(&self.path).map(drop).map_err(|failed| failed.error)
            }),
        };
        match written {
            // The reader, such as `head`, has all that it wants.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.map_err(|error| cannot_write(&self.path, error)),
        }
    }
}

/// The path with links followed, also when the file is yet to be made.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidFilename)?;
    path.canonicalize().or_else(|_| Ok(folder.canonicalize()?.join(name)))
}

/// A new file beside `path`, with its permissions or else the usual ones.
fn draft_for(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let draft =
        tempfile::Builder::new().prefix(".iteralign-").make_in(folder, |draft| File::create_new(draft))?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}

fn cannot_write(path: &Path, error: io::Error) -> Failure {
    Exit::System.because(format!("cannot write {}: {error}", path.display()))
}
