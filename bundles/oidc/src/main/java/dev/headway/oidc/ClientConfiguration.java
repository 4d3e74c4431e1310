package dev.headway.oidc;

import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.io.TrustedCertificates;
import dev.headway.internal.settings.OidcSettings;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.internal.settings.Setting;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SSLSocketFactory;

/**
 * The site's settings for its provider.
 *
 * @param site the URL at which users reach Headway, without a slash at its end
 */
record ClientConfiguration(
    Issuer issuer,
    ClientID id,
    Optional<Secret> secret,
    Scope scope,
    String site,
    Optional<SSLSocketFactory> tls) {
  private static final Pattern LOOPBACK =
      Pattern.compile("http://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?([/?].*)?");

  /** Refuses settings with which nobody could log in, or everybody could. */
  static ClientConfiguration of(Settings settings) throws IOException {
    String issuer = required(OidcSettings.ISSUER, settings, "");
    if (!isProtected(issuer)
        || !issuer.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~%:@-]*)?")
        || issuer.contains("/.well-known/")) {
      throw RefusedException.invalid(
          "The setting %s must be the provider's issuer, which starts with https:// and has no /.well-known/, not '%s'."
              .formatted(OidcSettings.ISSUER, issuer));
    }
    if (!OidcSettings.ADMIN_GROUPS.isSetIn(settings)) {
      required(
          OidcSettings.ALLOWED_GROUPS,
          settings,
          ", because whoever logs in can run programs. Name the groups that may, or write * for every user of the provider");
    }
    String site =
        required(ServerSettings.PUBLIC_URL, settings, ", to which the provider sends users back");
    if (!site.matches("https?://[\\w.:\\[\\]-]+/?")) {
      throw RefusedException.invalid(
          "For single sign-on, the setting %s must be a URL such as https://headway.example.org, not '%s'."
              .formatted(ServerSettings.PUBLIC_URL, site));
    }
    Scope scope = new Scope(OidcSettings.SCOPES.from(settings).split("[,\\s]+"));
    scope.add("openid");
    Optional<Path> certificates = OidcSettings.CERTIFICATES.from(settings);
    return new ClientConfiguration(
        new Issuer(issuer),
        new ClientID(required(OidcSettings.CLIENT_ID, settings, "")),
        OidcSettings.CLIENT_SECRET.from(settings).map(Secret::new),
        scope,
        site.replaceFirst("/$", ""),
        certificates.isEmpty()
            ? Optional.empty()
            : Optional.of(
                TrustedCertificates.trusting(certificates.get(), OidcSettings.CERTIFICATES.key())
                    .getSocketFactory()));
  }

  private static String required(Setting<Optional<String>> setting, Settings settings, String why) {
    return setting
        .from(settings)
        .orElseThrow(
            () ->
                RefusedException.invalid(
                    "Single sign-on needs the setting %s%s.".formatted(setting, why)));
  }

  /** Whether nobody on the network can answer in place of that URL. */
  static boolean isProtected(String url) {
    return url.startsWith("https://") || LOOPBACK.matcher(url).matches();
  }

  URI redirectUri() {
    return URI.create(site + SignOnRoutes.CALLBACK);
  }
}
