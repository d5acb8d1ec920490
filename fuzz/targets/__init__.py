"""Each module has `check(data)`, which raises if the product breaks a rule on those bytes."""
