from table import DTYPES, Out, Row


def cast(draw):
    # A float that an integer cannot hold gives an unspecified value.
    dtype = draw.choice(*DTYPES.values())
    return {"self": draw.tensor(low=0 if dtype.kind in "iu" else None), "dtype": dtype, "out": Out(dtype=dtype)}


ROWS = [
    Row("aclnnCast", lambda self, dtype: self.to(dtype), cast, exact=True),
]
