"""Regional networks: piecewise affine functions certified to be within eps of a formula on a cell."""
