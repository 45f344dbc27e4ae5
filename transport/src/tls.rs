//! Certificates: which a client trusts, and which a server shows.

use std::sync::Arc;

use aggro_protocol::handshake::ALPN;
use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::version::TLS13;
use rustls::{DigitallySignedStruct, RootCertStore, SignatureScheme};

/// A certificate or key that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TlsError(String);

fn fault(error: impl std::fmt::Display) -> TlsError {
    TlsError(error.to_string())
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds for more targets")]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn certificates(pem: &[u8]) -> Result<Vec<CertificateDer<'static>>, TlsError> {
    match CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>() {
        Ok(all) if !all.is_empty() => Ok(all),
        _ => Err(fault("it holds no certificate in PEM form (-----BEGIN CERTIFICATE-----)")),
    }
}

/// A server's side of TLS, from a chain and its private key in PEM form.
pub fn identity(chain: &[u8], key: &[u8]) -> Result<Arc<QuicServerConfig>, TlsError> {
    let key = PrivateKeyDer::from_pem_slice(key)
        .map_err(|_| fault("the key file holds no private key in PEM form"))?;
    let mut config = rustls::ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&TLS13])
        .map_err(fault)?
        .with_no_client_auth()
        .with_single_cert(certificates(chain)?, key)
        .map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => fault("the key is not this certificate's"),
            other => fault(other),
        })?;
    config.alpn_protocols = vec![ALPN.to_vec()];
    config.send_tls13_tickets = 0;
    Ok(Arc::new(config.try_into().map_err(fault)?))
}

/// The servers that a client will talk to.
#[derive(Clone)]
pub struct Trust(pub(crate) Arc<QuicClientConfig>);

impl Trust {
    /// Trusts a server that holds the key of one of the certificates in `pem`, whatever its
    /// address, or whose certificate one of them issued for its name. Without `pem`, it trusts the
    /// public authorities.
    pub fn new(pem: Option<&[u8]>) -> Result<Trust, TlsError> {
        let pinned = pem.map(certificates).transpose()?.unwrap_or_default();
        let mut roots = RootCertStore::empty();
        for certificate in &pinned {
            roots.add(certificate.clone()).map_err(fault)?;
        }
        if pem.is_none() {
            roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
        }
        let provider = provider();
        let chains = WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone());
        let verifier = Verifier { pinned, chains: chains.build().map_err(fault)? };
        let mut config = rustls::ClientConfig::builder_with_provider(provider)
            .with_protocol_versions(&[&TLS13])
            .map_err(fault)?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_no_client_auth();
        config.alpn_protocols = vec![ALPN.to_vec()];
        config.resumption = rustls::client::Resumption::disabled();
        Ok(Trust(Arc::new(config.try_into().map_err(fault)?)))
    }
}

#[derive(Debug)]
struct Verifier {
    pinned: Vec<CertificateDer<'static>>,
    chains: Arc<WebPkiServerVerifier>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.pinned.iter().any(|pinned| pinned == own) {
            return Ok(ServerCertVerified::assertion());
        }
        self.chains.verify_server_cert(own, chain, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.chains.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.chains.supported_verify_schemes()
    }
}
