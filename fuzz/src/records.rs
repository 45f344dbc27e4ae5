//! An input as a list of records: a kind, two bytes of length, and a body.

pub fn read(mut input: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let (&[kind, low, high], rest) = input.split_first_chunk()?;
        let body;
        (body, input) = rest.split_at(rest.len().min(u16::from_le_bytes([low, high]).into()));
        Some((kind, body))
    })
}

pub fn write(kind: u8, body: &[u8]) -> Vec<u8> {
    let length = u16::try_from(body.len()).expect("a seed's record is short");
    [&[kind][..], &length.to_le_bytes(), body].concat()
}
