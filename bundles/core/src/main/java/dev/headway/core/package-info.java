/**
 * Types that the whole plug-in API shares: the process's settings, the exception for rejected
 * requests, and the text forms of times and durations.
 */
@Export
@Version("1.1.0")
package dev.headway.core;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
