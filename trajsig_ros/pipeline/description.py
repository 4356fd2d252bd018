"""The descriptor stage."""

from dataclasses import replace

from trajsig_ros.descriptors.table import identity, method_from
from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.events import CutStroke, Described
from trajsig_ros.reasons import Reason
from trajsig_ros.settings.description import DescriptionSettings
from trajsig_ros.trajectory.orientation import turned


class Describer:
    def __init__(self, settings: DescriptionSettings) -> None:
        self._method = method_from(settings)
        self.identity = identity(settings)

    def describe(self, stroke: CutStroke) -> Described:
        """A stroke that the method cannot take goes on with the cause, to be refused in public."""
        if stroke.fault:
            return Described(stroke, self.identity, None)
        try:
            description = self._method.describe(turned(stroke.clean, stroke.view))
        except InputError as error:
            return Described(
                replace(stroke, fault=Reason.INVALID.because(error)), self.identity, None
            )
        return Described(stroke, self.identity, description)
