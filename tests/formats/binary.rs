//! Parquet and SciPy's `.npz`.

use parquet::basic::Compression;
use parquet::file::properties::{WriterProperties, WriterVersion};

use crate::samples::{GRAPH, csr, npz, parquet};
use crate::{gzip, read, refusal, show};

#[test]
fn parquet_in_every_codec_and_page_version() {
    let codecs = [
        Compression::UNCOMPRESSED,
        Compression::SNAPPY,
        Compression::GZIP(Default::default()),
        Compression::ZSTD(Default::default()),
        Compression::LZ4_RAW,
    ];
    for codec in codecs {
        for version in [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0] {
            let file = parquet(
                WriterProperties::builder().set_compression(codec).set_writer_version(version).build(),
            );
            assert_eq!(show(&read(&file).graph), GRAPH);
            assert_eq!(read(gzip(&file)).format, "parquet");
        }
    }
}

#[test]
fn npz_in_every_layout() {
    let (shape, data) = (("shape", "2,", &[4, 4][..]), ("data", "2,", &[5, -6][..]));
    let files = [
        npz("csr", &[shape, data, ("indptr", "5,", &[0, 1, 2, 2, 2]), ("indices", "2,", &[1, 2])]),
        npz("csc", &[shape, data, ("indptr", "5,", &[0, 0, 1, 2, 2]), ("indices", "2,", &[0, 1])]),
        npz("coo", &[shape, data, ("row", "2,", &[0, 1]), ("col", "2,", &[1, 2])]),
        npz("dia", &[shape, ("data", "1, 4", &[9, 5, -6, 0]), ("offsets", "1,", &[1])]),
        npz(
            "bsr",
            &[
                shape,
                ("data", "2, 2, 2", &[0, 5, 0, 0, 0, 0, -6, 0]),
                ("indptr", "3,", &[0, 2, 2]),
                ("indices", "2,", &[0, 1]),
            ],
        ),
    ];
    for file in files {
        assert_eq!(show(&read(file).graph), "0>1:5 1>2:-6 3");
    }
    let outside = npz("coo", &[shape, data, ("row", "2,", &[0, 4]), ("col", "2,", &[1, 2])]);
    assert!(refusal(outside).message.contains("outside"));
    let boastful = npz("coo", &[shape, ("data", "99999999999,", &[1])]);
    assert!(refusal(boastful).message.contains("damaged"));
}

#[test]
fn a_cut_file_is_refused() {
    for file in [csr(), parquet(WriterProperties::default())] {
        (5..file.len()).for_each(|end| assert!(refusal(&file[..end]).message.contains("cut short")));
    }
}
