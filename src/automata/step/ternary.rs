//! AVX-512's ternary logic instruction, which is any gate of three inputs.
//!
//! The gate's truth table is a byte that is part of the instruction: bit `4a + 2b + c` is the result for the
//! inputs `a`, `b` and `c`. One such instruction replaces several plain ones.

use fearless_simd::prelude::*;

/// Whether this level of SIMD has the instruction. Only AVX-512 has vectors of 16 words.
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

/// The gate with this truth table, on each bit of three vectors. It may be called only where [`has_gate`] is
/// true.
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
    /// Runs the instruction on several vectors. It is a function of its own, or an unoptimised build's stack
    /// would hold every table's values at once.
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

/// As [`gate`], on several vectors, for a table that is known only at run time. It jumps to one of 256 copies
/// of the code, and the processor soon predicts which.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn gates<S: Simd, const N: usize>(simd: S, table: u8, inputs: &[[[u32; 16]; 3]; N]) -> [[u32; 16]; N] {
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
pub fn gates<S: Simd, const N: usize>(_: S, _: u8, _: &[[[u32; 16]; 3]; N]) -> [[u32; 16]; N] {
    unreachable!("there is no such gate")
}
