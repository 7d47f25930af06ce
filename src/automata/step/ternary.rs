//! AVX-512's gate of three inputs, whose truth table is part of the instruction.

use fearless_simd::prelude::*;

use super::gates::Sums;
use crate::automata::LifeLike;

pub const fn has_gate<S: Simd>() -> bool {
    cfg!(target_arch = "x86_64") && S::u32s::LEN == 16
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn instruction<const TABLE: i32>(avx512: Avx512, a: &[u32], b: &[u32], c: &[u32], result: &mut [u32]) {
        use fearless_simd::u32x16;
        let [a, b, c] =
            [u32x16::from_slice(avx512, a), u32x16::from_slice(avx512, b), u32x16::from_slice(avx512, c)];
        let bits = std::arch::x86_64::_mm512_ternarylogic_epi32::<TABLE>(a.into(), b.into(), c.into());
        u32x16::simd_from(avx512, bits).store_slice(result);
    }
);

/// Bit `4a + 2b + c` of the table. Only where [`has_gate`].
#[inline(always)]
pub fn gate<S: Simd, const TABLE: i32>(a: S::u32s, b: S::u32s, c: S::u32s) -> S::u32s {
    cfg_select! {
        target_arch = "x86_64" => {
            let mut result = a;
            let avx512 = a.token().level().as_avx512().expect("it has the gate");
            instruction::<TABLE>(avx512, a.as_slice(), b.as_slice(), c.as_slice(), result.as_mut_slice());
            result
        }
        _ => {
            let _ = (a, b, c);
            unreachable!("there is no such gate")
        }
    }
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// A function of its own, or an unoptimised build's stack would hold every table's values at once.
    #[inline]
    fn instructions<const TABLE: i32, const N: usize>(
        avx512: Avx512,
        inputs: &[[[u32; 16]; 3]; N],
        results: &mut [[u32; 16]; N],
    ) {
        for index in 0..N {
            let [a, b, c] = &inputs[index];
            instruction::<TABLE>(avx512, a, b, c, &mut results[index]);
        }
    }
);

/// The gates of a table that is known only now, by a jump that the processor soon foresees.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn gates<S: Simd, const N: usize>(simd: S, table: u8, inputs: &[[[u32; 16]; 3]; N]) -> [[u32; 16]; N] {
    let mut results = [[0; 16]; N];
    let avx512 = simd.level().as_avx512().expect("it has the gate");
    macro_rules! jump {
        ($($each:literal)*) => { match table { $($each => instructions::<$each, N>(avx512, inputs, &mut results),)* } };
    }
    jump! {
        0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37
        38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67 68 69 70 71 72
        73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95 96 97 98 99 100 101 102 103 104 105
        106 107 108 109 110 111 112 113 114 115 116 117 118 119 120 121 122 123 124 125 126 127 128 129 130 131
        132 133 134 135 136 137 138 139 140 141 142 143 144 145 146 147 148 149 150 151 152 153 154 155 156 157
        158 159 160 161 162 163 164 165 166 167 168 169 170 171 172 173 174 175 176 177 178 179 180 181 182 183
        184 185 186 187 188 189 190 191 192 193 194 195 196 197 198 199 200 201 202 203 204 205 206 207 208 209
        210 211 212 213 214 215 216 217 218 219 220 221 222 223 224 225 226 227 228 229 230 231 232 233 234 235
        236 237 238 239 240 241 242 243 244 245 246 247 248 249 250 251 252 253 254 255
    }
    results
}

#[cfg(not(target_arch = "x86_64"))]
fn gates<S: Simd, const N: usize>(_: S, _: u8, _: &[[[u32; 16]; 3]; N]) -> [[u32; 16]; N] {
    unreachable!("there is no such gate")
}

/// Any rule, as two gates on the sum's lowest three bits: one for dead cells and one for live ones.
#[derive(Clone, Copy)]
pub struct Tables {
    tables: [u8; 2],
    /// Whether a dead cell's sum of 8, and a live one's of 9, differ from 0 and 1.
    flips: [bool; 2],
}

impl Tables {
    pub const fn new(LifeLike { birth, survival }: LifeLike) -> Self {
        let tables = [birth as u8, (survival as u8).rotate_left(1)];
        Self { tables, flips: [(birth ^ birth >> 8) & 1 == 1, (survival ^ survival >> 8) & 1 == 1] }
    }

    /// Only where [`has_gate`].
    #[inline(always)]
    pub fn next_of<S: Simd, const N: usize>(self, simd: S, sums: [Sums<S>; N]) -> [S::u32s; N] {
        let mut bits = [[[0; 16]; 3]; N];
        for (bits, Sums { ones, twos: [a, b], fours, .. }) in bits.iter_mut().zip(&sums) {
            gate::<S, 0x78>(*fours, *a, *b).store_slice(&mut bits[0]);
            (*a ^ *b).store_slice(&mut bits[1]);
            ones.store_slice(&mut bits[2]);
        }
        let born = gates(simd, self.tables[0], &bits);
        let stays = gates(simd, self.tables[1], &bits);
        let mut next = [sums[0].alive; N];
        for index in 0..N {
            let [born, stays] =
                [S::u32s::from_slice(simd, &born[index]), S::u32s::from_slice(simd, &stays[index])];
            next[index] = gate::<S, 0xca>(sums[index].alive, stays, born);
        }
        match self.flips {
            [false, false] => {}
            [true, false] => flip::<S, 0x0a, N>(simd, &mut next, &sums, &bits),
            [false, true] => flip::<S, 0x80, N>(simd, &mut next, &sums, &bits),
            [true, true] => flip::<S, 0x8a, N>(simd, &mut next, &sums, &bits),
        }
        next
    }
}

/// Turns over the cells that a gate on `alive`, `ones` and `fours` chooses, where the sum is 8 or 9.
#[inline(always)]
fn flip<S: Simd, const TABLE: i32, const N: usize>(
    simd: S,
    next: &mut [S::u32s; N],
    sums: &[Sums<S>; N],
    bits: &[[[u32; 16]; 3]; N],
) {
    for index in 0..N {
        let chosen = gate::<S, TABLE>(sums[index].alive, sums[index].ones, sums[index].fours);
        next[index] = gate::<S, 0xb4>(next[index], chosen, S::u32s::from_slice(simd, &bits[index][0]));
    }
}
