import netmine as nm
from netmine.cli.inputs import DatabaseInput
from netmine.cli.kernel_choice import KernelChoice
from netmine.cli.output import Output
from netmine.cli.validation import Solver, Validation


def regress(
    data: DatabaseInput,
    choice: KernelChoice,
    validation: Validation,
    output: Output,
    solver: Solver = "auto",
) -> None:
    """Cross-validate a model of a measured value.

    The model is kernel ridge regression. -o writes each graph's held-out prediction.
    """
    model = nm.learn.GraphRegressor(solver=solver)
    model.set_params(kernel=choice.build(model.default_kernel()))
    validation.run(data.load(), model, output)
