//! NumPy's arrays as tables.

use windrule::table::{ChartOptions, Table};

fn npy(descr: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}  \n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

fn columns(bytes: &[u8]) -> Vec<Vec<f64>> {
    let table = Table::parse(bytes).unwrap();
    table.names().iter().map(|name| table.column(name).unwrap().values().into()).collect()
}

#[test]
fn each_type_gives_its_values() {
    for (descr, data, value) in [
        ("<f8", &1.234e-300_f64.to_le_bytes()[..], 1.234e-300),
        (">f8", &1.234_f64.to_be_bytes(), 1.234),
        ("<f4", &0.1_f32.to_le_bytes(), 0.1),
        ("<f2", &[0, 0xbe], -1.5),
        ("|i1", &[0xff], -1.0),
        (">i2", &[0xff, 0], -256.0),
        ("<u4", &[0xff; 4], 4_294_967_295.0),
        ("|b1", &[1], 1.0),
        ("<M8[D]", &2_i64.to_le_bytes(), 172_800.0),
        ("<M8[M]", &1_i64.to_le_bytes(), 31.0 * 86_400.0),
        ("<M8[ms]", &(-1500_i64).to_le_bytes(), -1.5),
        ("<m8[ns]", &2_500_000_000_i64.to_le_bytes(), 2.5),
    ] {
        assert_eq!(columns(&npy(&format!("'{descr}'"), false, "(1,)", data)), [[value]], "{descr}");
    }
}

#[test]
fn both_orders_give_the_same_columns() {
    let expected = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];
    assert_eq!(columns(&npy("'|u1'", false, "(3, 2)", &[1, 4, 2, 5, 3, 6])), expected);
    assert_eq!(columns(&npy("'|u1'", true, "(3, 2)", &[1, 2, 3, 4, 5, 6])), expected);
}

#[test]
fn fields_are_named_columns() {
    let fields = "[('town', '<U2'), ('', '|V1'), (\"it's\", '|u1')]";
    let data = [&[0xe9, 0, 0, 0, 0, 0, 0, 0, 9, 5][..], &[b'a', 0, 0, 0, b'b', 0, 0, 0, 9, 7]];
    let table = Table::parse(&npy(fields, false, "(2,)", &data.concat())).unwrap();
    assert_eq!(table.names(), ["town", "it's"]);
    assert_eq!(table.column("town").unwrap().categories().unwrap(), ["é", "ab"]);
    assert_eq!(table.column("it's").unwrap().values(), [5.0, 7.0]);
}

#[test]
fn many_columns_are_a_matrix() {
    let table = Table::parse(&npy("'|u1'", false, "(2, 20)", &[7; 40])).unwrap();
    assert_eq!(table.plots(&ChartOptions::new()).unwrap().series()[0].name(), "matrix");
    assert_eq!(table.take_warnings(), []);
}

#[test]
fn what_is_no_table_is_refused_by_name() {
    for (descr, shape, message) in [
        ("'<c16'", "(1,)", "holds `<c16`"),
        ("'|O'", "(1,)", "holds `|O`"),
        ("[('a', '<f4', (2,))]", "(1,)", "no scalars"),
        ("'|u1'", "(2, 2, 2)", "too many dimensions"),
        ("'|u1'", "(0, 3)", "empty"),
        ("'|u1'", "(9,)", "needs 9 bytes of data, and the file has 8"),
        ("'|S0'", "(9999999999, 9999)", "over the limit"),
        ("'|u1'", "(-1,)", "damaged"),
    ] {
        let error = Table::parse(&npy(descr, false, shape, &[0; 8])).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let whole = npy("'<f4'", false, "(2,)", &[0; 8]);
    assert!((6..whole.len()).all(|len| Table::parse(&whole[..len]).is_err()));
}
