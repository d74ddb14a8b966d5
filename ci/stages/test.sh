#!/usr/bin/env bash
# Runs the test command of the README.
exec "$(dirname "$0")/../test.sh"
