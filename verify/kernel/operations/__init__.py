"""One record for each operation. `verify.kernel.terms.records` says what each field promises."""
