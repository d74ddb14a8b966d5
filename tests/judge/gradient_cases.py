"""Texts whose derivatives judge_gradients.py checks, beside its random ones.

Each leaves an array in `out`. They read the real x and y, and the complex z, which are 4 by 4.
"""

COMPLEX_FUNCTIONS = [
    ("negative", "positive", "conj", "real", "imag", "abs", "sign", "angle"),
    ("square", "reciprocal", "sqrt", "exp", "exp2", "expm1"),
    ("log", "log2", "log10", "log1p"),
    ("sin", "cos", "tan", "sinh", "cosh", "tanh"),
    ("arcsin", "arccos", "arctan", "arcsinh", "arccosh", "arctanh"),
]

SQUARE = "(z + 3 * np.eye(4))"

EXPRESSIONS = [
    *(" + ".join(f"np.{name}(z[0])" for name in names) for names in COMPLEX_FUNCTIONS),
    "z * z.T - z / (z.T + 3) + x * z",
    "z ** (z.T + 1) + z**3 + 2**z",
    "np.where(wall, z, x) + np.maximum(z, z[::-1])",
    "z.real * z.imag + z[::-1].imag",
    "np.exp(1j * x) * y",
    "np.sum(z, axis=0) + np.prod(z, axis=1) + np.mean(z)",
    "np.cumsum(z, axis=0) + np.cumprod(z, axis=1)",
    "np.var(z, axis=0) + np.std(z, axis=1) + np.linalg.norm(z[0] * x[0])",
    "np.sort(z, axis=1) + np.max(z, axis=0)",
    "z @ z + z @ x + np.vdot(z, z.T) + np.einsum('ij,kj->ik', z, z.conj())",
    "np.concatenate([z[[0, 0, 2]], x[:1]])",
    "np.convolve(z[0], z[1])",
    "np.fft.fft(z) + np.fft.ifft(z, axis=0, norm='ortho')",
    "np.fft.fft2(np.exp(1j * x)) + np.fft.fftshift(np.fft.ifft2(z))",
    "np.fft.rfft(x, 6) + np.fft.fft(z, 4, norm='forward')",
    "np.fft.irfft(z, 5) + np.fft.hfft(z[:, :3], 5)",
    f"np.linalg.solve({SQUARE}, z.T) + np.linalg.inv({SQUARE})",
    f"np.linalg.det({SQUARE}) / 81 + np.linalg.slogdet({SQUARE})[1]",
    f"np.linalg.slogdet({SQUARE})[0]",
    f"np.linalg.cholesky({SQUARE} @ {SQUARE}.conj().T)",
    f"np.linalg.qr({SQUARE}[:, :3])[0] + np.linalg.qr({SQUARE}[:, :3])[1][0]",
    "np.linalg.lstsq(x[:, :2], y[0])[0]",
    "np.add.reduceat(z.ravel() * x.ravel(), [0, 9, 3, 3])",
    "np.multiply.reduceat(z, [0, 1], axis=1) + np.multiply.reduceat(x * wall, [1, 3], axis=1)",
    "np.maximum.reduceat(x.ravel(), [2, 5, 11]) * np.minimum.reduceat((x * y).ravel(), [0, 1, 7])",
    "np.quantile(x * y, [0.3, 0.8], axis=1) + np.median(x)",
    "np.interp(x, np.cumsum(2 + y[0]) - 4, y[1] * x[0])",
    "np.max(x * y, axis=0) + np.sort(x)[0] + np.maximum.accumulate(x)[:, 3]",
    "np.array([x[0] * h, y[1]]).flatten()",
    "np.array([h, 1.0]) * x[0, :2]",
]

PROGRAMS = [
    "out = np.zeros_like(z); out.real = x; out[1:] *= z[:-1]; out.imag[0] = y[0] * h",
    "t = z * 2\nfor i in range(5):\n    t = np.fft.ifft(np.exp(1j * x) * np.fft.fft(t))\nout = t",
    "out = x * y; np.minimum.at(out, ([0, 0, 3], [1, 1, 2]), y[0, :3] * h)",
    "out = np.bincount(np.array([0, 2, 0, 1]), x[0] * y[0])",
    # Each trip asks for a gradient of its own, which the outer one passes through.
    """
out, speed = x * 1, y * 0
for tick in range(6):
    speed -= h * force(out)
    out += h * speed""",
    """
out = np.zeros((30, 4))
out[0] = x[0]
for tick in range(29):
    out[tick + 1, 1:] = np.tanh(out[tick, 1:] + y[1, 1:] * out[tick, :-1])""",
    """
out = x * 1
for outer in range(3):
    for inner in range(17):
        out = out + 0.05 * np.sin(out * y)
    out[outer] *= h""",
]

FORCE = {
    "formula": "def force(p):\n    return grad(np.sum(np.cos(p * y)), p)\n",
    "python": "def force(p):\n    return -np.sin(p * y) * y\n",
}
