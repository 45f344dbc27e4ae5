"""Synthesises the game's sounds from noise and sine waves. It needs only Python."""

from __future__ import annotations

import math
import random
import struct
import wave
from collections.abc import Callable
from pathlib import Path

RATE = 22050
Sound = list[float]


def tone(seconds: float, start: float, end: float, decay: float, attack: float = 0.002) -> Sound:
    """A sine wave that glides from `start` to `end` hertz."""
    made, phase, count = [], 0.0, int(seconds * RATE)
    for i in range(count):
        phase += math.tau * start * (end / start) ** (i / count) / RATE
        made.append(math.sin(phase) * min(i / RATE / attack, 1) * math.exp(-i / RATE * decay))
    return made


def rush(seconds: float, start: float, end: float, loudness: Callable[[float], float]) -> Sound:
    """Noise through a band that glides from `start` to `end` hertz, by a state-variable filter."""
    made, low, band, count, dice = [], 0.0, 0.0, int(seconds * RATE), random.Random(1)
    for i in range(count):
        width = 2 * math.sin(math.pi * start * (end / start) ** (i / count) / RATE)
        low += width * band
        band += width * (dice.uniform(-1, 1) - low - 0.6 * band)
        made.append(band * loudness(i / count))
    return made


def swell(share: float) -> float:
    return math.sin(math.pi * share**0.7) ** 2


def burst(share: float) -> float:
    return (1 - share) ** 4


def mix(*parts: tuple[float, float, Sound]) -> Sound:
    """Adds sounds together. Each part is its delay in seconds, its gain and the sound."""
    made = [0.0] * max(int(delay * RATE) + len(sound) for delay, _, sound in parts)
    for delay, gain, sound in parts:
        for i, sample in enumerate(sound, int(delay * RATE)):
            made[i] += gain * sample
    return made


def clang(seconds: float, pitch: float, decay: float) -> Sound:
    """Struck metal, whose partials are not harmonics."""
    partials = (1, 1.51, 2.76, 4.07, 5.4)
    return mix(
        *(
            (0, 1 / ratio, tone(seconds, pitch * ratio, pitch * ratio, decay * ratio**0.5))
            for ratio in partials
        )
    )


def horn(seconds: float, pitch: float) -> Sound:
    return mix(
        *((0, 1 / n, tone(seconds, pitch * n, pitch * n, 2.5 / seconds, 0.04 * n)) for n in range(1, 8))
    )


def sounds() -> dict[str, Sound]:
    growl = mix(*((0, 1 / n**0.6, tone(1.3, 74 * n, 47 * n, 1.2, 0.15)) for n in range(1, 14)))
    return {
        "swing": rush(0.22, 1900, 450, swell),
        "dodge": rush(0.3, 350, 900, swell),
        "hit": mix((0, 1, tone(0.18, 190, 55, 22)), (0, 1.1, rush(0.12, 2800, 900, burst))),
        "hurt": mix((0, 1, tone(0.3, 130, 40, 12)), (0, 1.5, rush(0.2, 900, 250, burst))),
        "guard": mix((0, 1, clang(0.25, 330, 18)), (0, 0.8, rush(0.06, 2500, 1500, burst))),
        "parry": mix((0, 1, clang(0.8, 880, 5)), (0, 0.8, rush(0.05, 3000, 2500, burst))),
        "rattle": mix(
            *(
                (0.05 * n + 0.011 * (n % 3), 0.8**n, clang(0.06, 620 + 170 * (n * 5 % 4), 70))
                for n in range(8)
            )
        ),
        "slam": mix((0, 1, tone(0.7, 85, 28, 5)), (0, 3, rush(0.7, 500, 60, burst))),
        "shot": mix((0, 0.6, tone(0.15, 420, 200, 25)), (0, 1, rush(0.25, 2800, 1300, burst))),
        "gun": mix((0, 1, tone(0.3, 160, 45, 16)), (0, 2.2, rush(0.35, 3000, 350, burst))),
        "reload": mix(
            *((delay, 1, clang(0.07, pitch, 60)) for delay, pitch in ((0, 700), (0.45, 520), (0.6, 900)))
        ),
        "roar": mix(
            (0, 1, [s * (0.7 + 0.3 * math.sin(i / 130)) for i, s in enumerate(growl)]),
            (0, 4, rush(1.3, 600, 250, swell)),
        ),
        "heal": mix(
            *((0.07 * n, 1, tone(0.5, pitch, pitch, 7)) for n, pitch in enumerate((523, 659, 784, 1047)))
        ),
        "ping": mix((0, 1, tone(0.2, 988, 988, 18)), (0.08, 1, tone(0.3, 1319, 1319, 14))),
        "wave": mix((0, 1, horn(0.5, 110)), (0.35, 1, horn(1.1, 165))),
        "victory": mix(
            *((0.17 * n, 1, horn(1.7 - 0.17 * n, pitch)) for n, pitch in enumerate((196, 262, 330, 392)))
        ),
        "wipe": mix((0, 1, clang(1.8, 98, 1.8)), (0, 0.6, horn(1.8, 58))),
    }


def write(folder: Path) -> None:
    for name, sound in sounds().items():
        gain = 28000 / max(map(abs, sound))
        # The last tenth fades out, so that no sound ends in a click.
        samples = [int(s * gain * min((len(sound) - i) * 10 / len(sound), 1)) for i, s in enumerate(sound)]
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(struct.pack(f"<{len(samples)}h", *samples))


if __name__ == "__main__":
    write(Path(__file__).resolve().parent.parent / "sounds")
