import esphome.codegen as cg
import esphome.config_validation as cv
from esphome.components import audio, microphone

from . import bench

Microphone = bench.class_("Microphone", microphone.Microphone, cg.Component)


def with_limits(config):
    audio.set_stream_limits(16, 16, 1, 1, 16_000, 16_000)(config)
    return config


CONFIG_SCHEMA = cv.All(
    microphone.MICROPHONE_SCHEMA.extend({cv.GenerateID(): cv.declare_id(Microphone)}), with_limits
)


async def to_code(config):
    made = cg.new_Pvariable(config["id"])
    await cg.register_component(made, config)
    await microphone.register_microphone(made, config)
