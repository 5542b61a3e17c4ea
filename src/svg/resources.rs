//! The files that a drawing may read, and the warnings about what it cannot have.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use data_url::DataUrl;
use percent_encoding::percent_decode_str;

use super::css::{Property, Role};
use super::meter::Meter;
use super::warning::Warnings;
use super::{MAX_SVG_BYTES, Warning};

/// A broken file can have a warning for every element. The first few are enough to act on.
const MAX_WARNINGS: usize = 40;

/// What the rewriting of one document draws on, and reports to.
pub struct Resources<'a> {
    pub meter: &'a Meter,
    folders: &'a [PathBuf],
    warnings: RefCell<Warnings>,
}

pub struct File {
    pub bytes: Vec<u8>,
    /// `None` for a `data:` URL.
    pub path: Option<PathBuf>,
}

impl<'a> Resources<'a> {
    pub fn new(folders: &'a [PathBuf], meter: &'a Meter) -> Self {
        Self { meter, folders, warnings: RefCell::default() }
    }

    pub fn into_warnings(self) -> Warnings {
        self.warnings.into_inner()
    }

    pub fn warn(&self, warning: Warning) {
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() < MAX_WARNINGS {
            warnings.insert(warning);
        }
    }

    /// For a declaration that is dropped.
    pub fn warn_of_value(&self, property: Property, text: &str) {
        self.meter.spend_on(text);
        // Mermaid writes its unset options so. There is no value that we could have misread.
        let is_blank = matches!(text, "" | "undefined" | "null");
        if !is_blank && !matches!(property.role(), Role::Unsupported | Role::UnsupportedInLabel) {
            self.warn(Warning::unreadable(&format!("{}: {text}", property.name())));
        }
    }

    /// What `href` names in the file `referrer`, or with `None` in the drawing.
    pub fn load(&self, href: &str, referrer: Option<&Path>) -> Result<File, String> {
        if !self.meter.allows_file() {
            return Err("a limit is passed".into());
        }
        let file = match DataUrl::process(href) {
            Ok(url) => {
                File { bytes: url.decode_to_vec().map_err(|it| it.to_string())?.0, path: None }
            }
            Err(_) => {
                let path = locate(href.split('#').next().unwrap_or(href), referrer, self.folders)?;
                File { bytes: read(&path)?, path: Some(path) }
            }
        };
        self.meter.spend(file.bytes.len() / 4);
        Ok(file)
    }

    pub fn load_or_warn(&self, href: &str, referrer: Option<&Path>) -> Option<File> {
        self.load(href, referrer).map_err(|why| self.warn(Warning::file_skipped(href, why))).ok()
    }
}

/// The file that `href` names, if it lies in one of `folders` once links are followed.
pub fn locate(href: &str, referrer: Option<&Path>, folders: &[PathBuf]) -> Result<PathBuf, String> {
    let href = href.trim();
    let name = href.strip_prefix("file://").unwrap_or(href);
    if name.contains("://") || name.starts_with("//") || name.starts_with(r"\\") {
        return Err("the network is never read".into());
    }
    let Some(first) = folders.first() else { return Err("this drawing may read no files".into()) };
    let base = referrer.and_then(Path::parent).unwrap_or(first);
    // References are URLs, but many editors write plain paths.
    let unescaped = percent_decode_str(name.split('?').next().unwrap_or(name)).decode_utf8_lossy();
    let path =
        fs::canonicalize(base.join(name)).or_else(|_| fs::canonicalize(base.join(&*unescaped)));
    let path = path.map_err(|error| error.to_string())?;

    let holds_it =
        |folder: &Path| fs::canonicalize(folder).is_ok_and(|folder| path.starts_with(folder));
    if !folders.iter().any(|folder| holds_it(folder)) {
        return Err("it lies outside the drawing's folder and the allowed resources".into());
    }
    Ok(path)
}

pub fn read(path: &Path) -> Result<Vec<u8>, String> {
    match fs::metadata(path) {
        Ok(file) if !file.is_file() => Err("it is not a file".into()),
        Ok(file) if file.len() > MAX_SVG_BYTES => {
            Err(format!("it is over {MAX_SVG_BYTES} bytes long"))
        }
        _ => fs::read(path).map_err(|error| error.to_string()),
    }
}
