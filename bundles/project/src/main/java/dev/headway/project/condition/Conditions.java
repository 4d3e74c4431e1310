package dev.headway.project.condition;

import dev.headway.internal.project.ConditionParser;
import org.osgi.service.component.annotations.Component;

/** Parses the conditions of nodes. Outputs are values to it, never text to be parsed. */
@Component(service = ConditionParser.class)
public final class Conditions implements ConditionParser {
  public Conditions() {}

  @Override
  public ParsedCondition parse(String text) {
    return new Grammar(new Tokens(text)).condition();
  }
}
