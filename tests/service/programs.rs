//! Real nginx and PgBouncer on loopback, and certificates for them.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use tempfile::TempDir;

use crate::harness::eventually;

/// A program that listens on `port`, killed when dropped.
pub struct Program {
    pub port: u16,
    process: Child,
    _folder: TempDir,
}

impl Program {
    /// `server` is the inside of a `server` block, with `PORT` for the port.
    pub fn nginx(server: &str) -> Self {
        let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"));
        let settings = format!(
            "daemon off; master_process off; pid pid; events {{}}
            http {{ access_log off; {} server {{ {server} }} }}",
            folders.join(" ")
        );
        Self::start(Command::new("/usr/sbin/nginx").args(["-e", "stderr", "-p", ".", "-c"]), &settings)
    }

    /// In session mode, for the PostgreSQL server on this port.
    pub fn pgbouncer(postgres_port: u16, more: &str) -> Self {
        let settings = format!(
            "[databases]\n* = host=127.0.0.1 port={postgres_port} user=postgres\n[pgbouncer]\n\
            listen_addr = 127.0.0.1\nlisten_port = PORT\nunix_socket_dir =\nauth_type = any\n{more}\n"
        );
        Self::start(Command::new("/usr/sbin/pgbouncer").arg("--quiet").uid(owner()), &settings)
    }

    fn start(command: &mut Command, settings: &str) -> Self {
        let (folder, port) = (owned_folder(), free_port());
        fs::write(folder.path().join("settings"), settings.replace("PORT", &port.to_string())).unwrap();
        let process = command.arg("settings").current_dir(&folder).spawn().expect("the program is installed");
        let mut program = Self { port, process, _folder: folder };
        eventually("the program listens", || {
            assert!(program.process.try_wait().unwrap().is_none(), "{command:?} has exited");
            TcpStream::connect(("127.0.0.1", port)).ok()
        });
        program
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Below the ports that the system hands out, so that it is still free after a restart.
pub fn free_port() -> u16 {
    let mut ports = std::iter::repeat_with(|| fastrand::u16(20_000..30_000));
    ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}

/// PostgreSQL and PgBouncer refuse to run as root.
pub fn owner() -> u32 {
    const NOBODY: u32 = 65534;
    Some(rustix::process::geteuid().as_raw()).filter(|&user| user != 0).unwrap_or(NOBODY)
}

pub fn owned_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    std::os::unix::fs::chown(&folder, Some(owner()), None).unwrap();
    folder
}

/// Writes the authorities `ours.crt` and `theirs.crt`, and `server.crt` from the first, for 127.0.0.1.
pub fn write_certificates(folder: &Path) {
    let leaf =
        "-CA ours.crt -CAkey ours.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    for (name, more) in [("ours", ""), ("theirs", ""), ("server", leaf)] {
        let key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
        let arguments = format!("req -x509 {key} -subj /CN={name} -keyout {name}.key -out {name}.crt {more}");
        let output = Command::new("openssl")
            .args(arguments.split_whitespace())
            .current_dir(folder)
            .uid(owner())
            .output();
        assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    }
}
