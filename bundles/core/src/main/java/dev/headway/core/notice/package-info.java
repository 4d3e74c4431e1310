/** The extension point for notification channels. */
@Export
@Version("1.1.0")
package dev.headway.core.notice;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
