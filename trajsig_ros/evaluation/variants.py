"""The methods to compare, from how they are written on the command line."""

from collections.abc import Sequence

from trajsig_ros.errors import naming
from trajsig_ros.evaluation.findings import Variants
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.fields import declared_in, refuse_unknown
from trajsig_ros.settings.gate import ModeSettings
from trajsig_ros.settings.groups import RECOGNIZER
from trajsig_ros.settings.spotting import SpottingSettings

GROUPS = (*RECOGNIZER, SpottingSettings, ModeSettings)


def variants_from(names: Sequence[str], settings: Config) -> Variants:
    """Each name is like `signature`, `signature,form=literal` or `viewpoint=any`; or `all`."""
    declared = declared_in(GROUPS)
    every = [
        one for name in names for one in (declared["method"].choices if name == "all" else [name])
    ]
    variants = {}
    for name in every or [settings.description.method]:
        values = {}
        for part in name.split(","):
            key, _, value = part.partition("=") if "=" in part else ("method", "", part)
            key = key.strip().replace("-", "_")
            with naming(f"--compare {name}"):
                refuse_unknown([key], GROUPS)
                values[key] = declared[key].checked(key, value.strip())
        variants[name] = settings.changed(**values)
    return variants
