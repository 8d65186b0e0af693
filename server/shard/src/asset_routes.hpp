// Assets and animations over HTTP. Whatever has a content hash has that as its ETag.
#pragma once

#include <string_view>

#include <fray/net/network.hpp>
#include <fray/session/host.hpp>

namespace fray {

/// An asset that a Welcome names, or an action, by its hash in hexadecimal. An action that is not loaded is answered
/// when it is.
net::HttpResponse serve_asset(Host& host, std::string_view hex, const net::HttpRequest& request);

/// The index of the game's animations as they are now.
net::HttpResponse serve_animation_index(Host& host, const net::HttpRequest& request);

/// Likewise the catalog, for a client that has yet to log in.
net::HttpResponse serve_catalog(Host& host, const net::HttpRequest& request);

}  // namespace fray
