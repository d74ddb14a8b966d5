#!/usr/bin/env bash
# Runs the tests that tests/slow.cmake lists.
exec "$(dirname "$0")/test.sh" --label-regex slow "$@"
