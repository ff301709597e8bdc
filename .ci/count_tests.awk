# Prints the passed, failed and skipped cases in the logs of cmocka programs and unittest scripts.

/^\[       OK \]/ { passed++ }
/^\[  FAILED  \].* [0-9]+ test\(s\)/ { failed += $(NF - 3) }
/^\[  SKIPPED \].* [0-9]+ test\(s\)/ { skipped += $(NF - 3) }

function figure(key) {
    return match($0, key "=[0-9]+") ? substr($0, RSTART + length(key) + 1) + 0 : 0
}

/^Ran [0-9]+ tests? in / { ran = $2 }
ran != "" && /^(OK|FAILED)( \(|$)/ {
    # Each subtest that fails counts, so these can be more than the tests that ran.
    bad = figure("failures") + figure("errors")
    good = ran - bad - figure("skipped")
    passed += good > 0 ? good : 0
    failed += bad
    skipped += figure("skipped")
    ran = ""
}

END { print passed + 0, failed + 0, skipped + 0 }
