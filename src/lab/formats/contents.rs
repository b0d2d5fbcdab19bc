//! From a file's bytes to what it holds. Every reader of users' files starts here.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use anyhow::{Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

pub type Source<'s> = Box<dyn Read + Send + 's>;

/// UTF-8's byte order mark.
pub const MARK: &str = "\u{FEFF}";
/// Enough bytes to name a compression by.
const SIGNATURE_BYTES: usize = 16;

/// Unpacks gzip, and turns UTF-16 that has a byte order mark into UTF-8. Any other file keeps its
/// bytes, and so its offsets: UTF-8 keeps its [`MARK`].
pub fn open<'s>(source: impl Read + Send + 's) -> Result<Source<'s>> {
    // A pipe's first line must not wait for its second.
    let (start, source) =
        peek(source, |start| start.len() >= SIGNATURE_BYTES || start.contains(&b'\n'))?;
    let refusal = |name: &str, program: &str| {
        format!("it is compressed with {name}; unpack it, as in `{program} FILE | needlework …`")
    };
    let kind = infer::get(&start[..start.len().min(SIGNATURE_BYTES)]);
    let unpacked: Source = match kind.map_or("", |kind| kind.extension()) {
        "gz" => Box::new(Gunzip(MultiGzDecoder::new(source))),
        "bz2" => bail!(refusal("bzip2", "bzip2 -dc")),
        "xz" => bail!(refusal("xz", "xz -dc")),
        "zst" => bail!(refusal("zstd", "zstd -dc")),
        "lz4" => bail!(refusal("lz4", "lz4 -dc")),
        "Z" => bail!(refusal("compress", "gzip -dc")),
        "7z" => bail!(refusal("7-Zip", "7z e -so")),
        "zip" => bail!("{}, or if it is xlsx, save it as CSV", refusal("zip", "unzip -p")),
        _ => source,
    };
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(unpacked)))
}

/// Reads until `is_enough` accepts the start, or the source ends. Returns that start, and the source
/// with it put back.
pub fn peek<'s>(
    source: impl Read + Send + 's,
    is_enough: impl Fn(&[u8]) -> bool,
) -> io::Result<(Vec<u8>, Source<'s>)> {
    let (mut rest, mut start) = (BufReader::new(source), Vec::new());
    while !is_enough(&start) {
        let more = rest.fill_buf()?;
        if more.is_empty() {
            // A terminal that is asked again after its end would wait for more.
            return Ok((start.clone(), Box::new(Cursor::new(start))));
        }
        start.extend(more);
        rest.consume(rest.buffer().len());
    }
    Ok((start.clone(), Box::new(Cursor::new(start).chain(rest))))
}

/// Everything that is left to read, unless that is over `limit` bytes.
pub fn read_all(source: impl Read, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    refuse_size(bytes.len() as u64, limit)?;
    Ok(bytes)
}

pub fn refuse_size(bytes: u64, limit: usize) -> Result<()> {
    anyhow::ensure!(bytes <= limit as u64, "it is over the limit of {limit} bytes");
    Ok(())
}

pub fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(MARK.as_bytes()).unwrap_or(bytes)
}

/// A file's contents as text whose lines end in `\n`. Bytes that are not UTF-8 can only be in titles
/// and names, and are replaced.
pub fn into_text(bytes: Vec<u8>) -> Result<String> {
    let text = String::from_utf8_lossy(without_mark(&bytes)).replace("\r\n", "\n");
    // A shape file may have a gigabyte.
    drop(bytes);
    let text = text.replace('\r', "\n");
    if let Some(at) = text.find('\0') {
        bail!(
            "line {}: it has a zero byte, so it is not a text file, is damaged, or is UTF-16 \
             with no byte order mark; save it as text in UTF-8",
            super::LineIndex::new(&text).line_at(at)
        );
    }
    Ok(text)
}

/// Its errors say that the compression is at fault.
struct Gunzip<R: Read>(MultiGzDecoder<R>);

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let named =
            |error| io::Error::other(format!("its gzip data is broken or cut off ({error})"));
        self.0.read(buffer).map_err(named)
    }
}
