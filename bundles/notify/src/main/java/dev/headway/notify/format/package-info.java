/** The message that each chat tool or alerting service expects, and how to read its answer. */
package dev.headway.notify.format;
