"""A microphone and a player that a test works through standard input and output."""

import esphome.codegen as cg

bench = cg.esphome_ns.namespace("bench")
