"""The many names under which a chat completion turns reasoning on, off or down."""

from typing import Annotated, Literal, TypeAlias

from pydantic import AliasChoices, Field

from llamacffi.server._bodies import REASONING, Effort, Settings

Budget: TypeAlias = Annotated[int, Field(ge=-1, le=2**31 - 1)]  # -1 is none


class Reasoning(Settings):
    """As OpenRouter has it."""

    harmless = frozenset({"summary"})

    enabled: bool | None = None
    effort: Effort | None = None
    max_tokens: Budget = -1
    exclude: bool = False


class Thinking(Settings):
    """As Anthropic has it, and DeepSeek for chat completions."""

    harmless = frozenset({"display"})

    type: Literal["enabled", "disabled", "adaptive"]
    budget_tokens: Annotated[int, Field(ge=1, le=2**31 - 1)] | None = None


class ThinkingFields(Settings):
    reasoning_effort: Effort | None = None
    reasoning: Reasoning = Reasoning()
    thinking: Thinking | None = None
    enable_thinking: bool | None = None
    thinking_budget: Budget = Field(
        -1,
        validation_alias=AliasChoices(
            "thinking_budget",
            "thinking_budget_tokens",
            "thinking_token_budget",
            "reasoning_budget",
            "reasoning_budget_tokens",
        ),
    )
    include_reasoning: bool = True

    def reasoning_option(self) -> bool | int | str | None:
        """The library's `reasoning=`. Off comes before a budget, and that before an effort."""
        switches = [self.enable_thinking, self.reasoning.enabled]
        budgets = [self.thinking_budget, self.reasoning.max_tokens]
        if self.thinking:
            switches.append(self.thinking.type != "disabled")
            budgets.append(self.thinking.budget_tokens or -1)
        effort = REASONING[self.reasoning_effort or self.reasoning.effort]
        if False in switches or effort is False:
            return False
        if max(budgets) >= 0:
            return min(budget for budget in budgets if budget >= 0)
        return effort or (True if True in switches else None)

    def wants_reasoning(self) -> bool:
        return self.include_reasoning and not self.reasoning.exclude
