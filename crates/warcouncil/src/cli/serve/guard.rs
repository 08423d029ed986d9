//! Keeps other web sites out, and requests small.

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use warcouncil_report::{Lang, tr};

use super::Shared;
use super::http::Language;
use crate::page::{MOST_BYTES, Refusal, Result};

const HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub async fn guard(State(server): Shared, Language(lang): Language, request: Request, next: Next) -> Response {
    server.requested.notify_one();
    let mut response = match admit(request, server.settings.port, lang).await {
        Ok(request) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

async fn admit(request: Request, port: u16, lang: Lang) -> Result<Request> {
    let (parts, body) = request.into_parts();
    // A link from anywhere may lead to the page itself.
    if !names_us(&parts.headers, port) || (parts.uri.path() != "/" && comes_from_another_site(&parts.headers)) {
        let message = tr!(
            lang,
            "this server answers only its own page, at http://127.0.0.1:{port}/",
            "本服务器只回应自己的页面：http://127.0.0.1:{port}/"
        );
        return Err(Refusal::forbidden(message));
    }
    let too_large = || {
        let most = MOST_BYTES >> 20;
        let message = tr!(lang, "the request is larger than the limit of {most} MiB", "请求超过了 {most} MiB 的上限");
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE.as_u16(), message)
    };
    if body.size_hint().lower() > MOST_BYTES as u64 {
        return Err(too_large());
    }
    let bytes = axum::body::to_bytes(body, MOST_BYTES).await.map_err(|_| too_large())?;
    Ok(Request::from_parts(parts, Body::from(bytes)))
}

/// Whether there is one `Host`, it is ours, and any `Origin` is that same host. A site whose name has been pointed at
/// 127.0.0.1 fails the first test, and a site that sends requests across fails the second.
fn names_us(headers: &HeaderMap, port: u16) -> bool {
    let hosts: Vec<_> = headers.get_all(header::HOST).iter().map(HeaderValue::to_str).collect();
    let [Ok(host)] = hosts[..] else { return false };
    let (name, given) = host.split_once(':').unwrap_or((host, "80"));
    let origin = format!("http://{host}");
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
        && given == port.to_string()
        && headers.get_all(header::ORIGIN).iter().all(|given| given.as_bytes().eq_ignore_ascii_case(origin.as_bytes()))
}

/// Browsers send no `Origin` for images and scripts, but they do say this.
fn comes_from_another_site(headers: &HeaderMap) -> bool {
    headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none")
}
