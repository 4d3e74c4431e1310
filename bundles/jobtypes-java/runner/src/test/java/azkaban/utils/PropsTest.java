package azkaban.utils;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class PropsTest {
  private final Props props = new Props(Props.of("day", "1", "db.host", "far"));

  @Test
  void ownValuesHideTheParents() {
    props.put("day", " 2 ");
    props.put("db.port", 5);

    assertThat(props.getInt("day", 9)).isEqualTo(2);
    assertThat(props.getMapByPrefix("db.")).isEqualTo(Map.of("host", "far", "port", "5"));
    assertThat(props.getKeySet()).containsExactly("day", "db.host", "db.port");
    assertThat(props.getParent().getKeySet()).hasSize(2);
  }

  @Test
  void aMissingKeyGivesTheDefaultOrThrows() {
    assertThat(props.get("absent")).isNull();
    assertThat(props.getBoolean("absent", true)).isTrue();
    assertThat(props.getStringList("absent")).isEmpty();
    assertThatThrownBy(() -> props.getDouble("absent"))
        .isInstanceOf(UndefinedPropertyException.class)
        .hasMessageContaining("absent");
  }
}
