"""A product of matrices from seven products of their quarters, where the usual way takes eight.

This is one step of Strassen's "Gaussian Elimination is not Optimal", in Winograd's form, which
needs the fewest sums. It is no approximation, but it pairs each row of the upper half with one of
the lower, and each takes on the other's rounding errors.
"""

import torch
from torch import Tensor
from torch.nn.functional import linear

#: A row with a larger result can put its partner off by more than about 2e-5.
_MASSIVE = 32.0


class Strassen:
    """``rows @ weight.T + bias``, for a weight whose sides are even.

    The sums of the weight's quarters are made once, and take as much memory as it does.
    """

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._weight, self._bias = weight, bias
        b11, b12, b21, b22 = _quarters(weight.T)
        t1 = b12 - b11
        t2 = b22 - t1
        self._factors = b11, b21, b22, t1, t2, b22 - b12, b21 - t2
        left, right = bias.chunk(2)
        # The first product reaches all four quarters, and the second the two on the right.
        self._biases = left, right - left

    def __call__(self, rows: Tensor) -> Tensor:
        product, even = rows.new_empty(len(rows), len(self._bias)), len(rows) // 2 * 2
        if even < len(rows):
            torch.addmv(self._bias, self._weight, rows[-1], out=product[-1])
        a11, a12, a21, a22 = _quarters(rows[:even])
        c11, c12, c21, c22 = _quarters(product[:even])
        b11, b21, b22, t1, t2, t3, t4 = self._factors

        # In this order the quarters of the result hold all partial sums, and ``s`` the rows' sums.
        torch.addmm(self._biases[0], a11, b11, out=c11)
        s = a21 + a22
        torch.addmm(self._biases[1], s, t1, out=c22)
        torch.addmm(c11, s.sub_(a11), t2, out=c21)
        c11.addmm_(a12, b21)
        torch.add(c21, c22, out=c12).addmm_(torch.sub(a12, s, out=s), b22)
        c21.addmm_(torch.sub(a11, a21, out=s), t3)
        c22.add_(c21)
        c21.addmm_(a22, t4)
        if product.shape[1] <= rows.shape[1]:
            self._mend(rows[:even], product[:even])
        return product

    def _mend(self, rows: Tensor, product: Tensor) -> None:
        """Compute the partners of massive rows again, in the usual way.

        Trained models give a few tokens, such as BERT's [SEP], results a thousand times the usual
        size, in the product that narrows a layer's output. To search the wide ones would gain
        little precision and cost much of the time saved.
        """
        massive = torch.maximum(product.amax(1), -product.amin(1)) > _MASSIVE
        partners = massive.roll(len(rows) // 2).nonzero()[:, 0]
        product[partners] = linear(rows[partners], self._weight, self._bias)


def _quarters(matrix: Tensor) -> list[Tensor]:
    return [quarter for half in matrix.chunk(2) for quarter in half.chunk(2, 1)]
