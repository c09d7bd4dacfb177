//! Parquet, workbooks and NumPy's arrays.

use parquet::basic::Compression;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{WriterProperties, WriterVersion};

use crate::samples::{GRAPH, csr, floats, npy, npz, parquet, xlsx};
use crate::{gzip, hints, read, refusal, show, try_read};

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
fn a_frames_named_index_is_its_first_column_in_parquet_as_in_csv() {
    let index = KeyValue::new("pandas".into(), r#"{"index_columns": ["dst"]}"#.to_owned());
    let file = parquet(WriterProperties::builder().set_key_value_metadata(Some(vec![index])).build());
    let reading = try_read(file, &hints("source_column=3&target_column=1")).unwrap();
    assert_eq!(show(&reading.graph), GRAPH);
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
fn repeated_entries_of_a_sparse_matrix_add_up() {
    let coordinates = [("row", "3,", &[0, 1, 0][..]), ("col", "3,", &[1, 0, 1])];
    let file =
        npz("coo", &[("shape", "2,", &[2, 2]), ("data", "3,", &[2, 5, 3]), coordinates[0], coordinates[1]]);
    assert_eq!(show(&read(file).graph), "0-1:5");
}

#[test]
fn an_array_is_a_matrix_or_a_list_of_edges_by_its_shape() {
    for (file, graph) in [
        (floats("3, 3", &[f64::NAN, 2.0, 0.0, 2.0, 0.0, 3.0, 0.0, 3.0, 0.0]), "0-1:2 1-2:3"),
        (floats("2, 3", &[0.0, 1.0, 5.0, 1.0, 5.0, 7.0]), "0-1 1-5 5-7"),
        (floats("2, 3", &[0.0, 1.0, 0.5, 1.0, 5.0, 2.0]), "0-1:0.5 1-5:2"),
        (npy("|u1", "3, 2", true, &[0, 1, 5, 1, 5, 7]), "0-1 1-5 5-7"),
        (npy("|b1", "4, 4", true, &[0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]), "1>0 2 3"),
        (npy("|S2", "3, 2", false, b"a\0bbbbc\0c\0a\0"), "a-bb a-c bb-c"),
    ] {
        assert_eq!(show(&read(file).graph), graph);
    }
    let square = floats("2, 2", &[4.0, 5.0, 5.0, 6.0]);
    assert_eq!(refusal(&square).field, Some("format"));
    assert_eq!(show(&try_read(&square, &hints("format=edgelist")).unwrap().graph), "4-5 5-6");
    assert!(refusal(npy("|O", "1,", false, b"")).message.contains("astype"));
}

#[test]
fn a_workbook_is_read_from_one_sheet() {
    let file =
        xlsx(&[("Nodes", ",a,b\na,0,3\nb,3,0"), ("Edges", "My graph\n\nfrom,to,weight\na b,7,\n7,#c,2.5")]);
    let reading = read(&file);
    assert_eq!((reading.format, &*show(&reading.graph)), ("xlsx", "7-#c:2.5 7-a b:1"));
    assert!(reading.warnings[0].contains("\"Nodes\""));
    assert_eq!(show(&try_read(&file, &hints("sheet=1")).unwrap().graph), "a-b:3");
    assert_eq!(try_read(&file, &hints("sheet=3")).unwrap_err().field, Some("sheet"));
    assert_eq!(refusal(xlsx(&[("a", "\nfrom,to\na,b\n\nb,")])).line, Some(5));
}

#[test]
fn a_cut_file_is_refused() {
    for file in [csr(), parquet(WriterProperties::default())] {
        (5..file.len()).for_each(|end| assert!(refusal(&file[..end]).message.contains("cut short")));
    }
}
