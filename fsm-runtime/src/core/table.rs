//! A transition table with a row in each `u64`. A shift finds the next state sooner than a second load would.

/// Keeps the low four bits of each cell. A row has at most 16.
pub const fn pack<const WIDTH: usize, const HEIGHT: usize>(rows: [[u8; WIDTH]; HEIGHT]) -> [u64; HEIGHT] {
    let mut packed = [0; HEIGHT];
    let mut cell = 0;
    while cell < WIDTH * HEIGHT {
        let row = cell / WIDTH;
        let column = cell % WIDTH;
        packed[row] |= (rows[row][column] as u64 & 15) << (4 * column);
        cell += 1;
    }
    packed
}

#[inline(always)]
pub const fn unpack(row: u64, column: usize) -> u8 {
    (row >> (4 * column)) as u8 & 15
}
