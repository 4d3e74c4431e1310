/** Requests, replies and the port that serves them. */
@Export
package dev.headway.http;

import org.osgi.annotation.bundle.Export;
