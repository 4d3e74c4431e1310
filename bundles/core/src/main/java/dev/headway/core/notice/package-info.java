/** The plug-in point for channels of notification. */
@Export
@Version("1.1.0")
package dev.headway.core.notice;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
