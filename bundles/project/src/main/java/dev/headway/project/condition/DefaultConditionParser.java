package dev.headway.project.condition;

import dev.headway.internal.project.ConditionParser;
import org.osgi.service.component.annotations.Component;

/**
 * Parses the conditions of nodes. A job's output is treated as a value, and is never parsed as part
 * of the condition.
 */
@Component(service = ConditionParser.class)
public final class DefaultConditionParser implements ConditionParser {
  public DefaultConditionParser() {}

  @Override
  public ParsedCondition parse(String text) {
    return new ConditionGrammar(new ConditionTokenizer(text)).condition();
  }
}
