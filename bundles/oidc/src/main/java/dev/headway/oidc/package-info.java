/** Single sign-on with OpenID Connect. */
package dev.headway.oidc;
