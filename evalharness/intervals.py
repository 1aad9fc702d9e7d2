"""How far a measured rate can be from the true one."""

import math

_Z_95 = 1.959963984540054


def wilson_interval(successes: float, n: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for `successes` out of `n` independent cases.

    With repeated trials, pass the sum of the cases' pass rates and the number of cases: trials of
    one case are not independent, and must not narrow the interval. No cases give `(0.0, 1.0)`.
    """
    if not 0 <= successes <= n:
        raise ValueError(f"successes must be from 0 to n, but got {successes} out of {n}")
    if n == 0:
        return 0.0, 1.0
    centre = (successes + _Z_95**2 / 2) / (n + _Z_95**2)
    margin = _Z_95 * math.sqrt(successes * (n - successes) / n + _Z_95**2 / 4) / (n + _Z_95**2)
    return (0.0 if successes == 0 else centre - margin, 1.0 if successes == n else centre + margin)
