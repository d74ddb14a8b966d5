#!/usr/bin/env bash
# Runs the MPI example on two ranks. The tests include it only where MPI is installed.
. "$(dirname "$0")/../common.sh"

need libopenmpi-dev openmpi-bin
configure release
build_targets mpi_halo
run_tests release --tests-regex mpi_halo
