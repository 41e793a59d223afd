"""English for the Korean words that the chapters print. The translations are model-labelled."""

from collections.abc import Iterable

_PAIRS = """
國民 the people, 각하 Excellency, 간접 indirect, 간접자본 overhead capital,
강화 strengthening, 개발 development, 개선 improvement, 개혁 reform, 건설 construction,
경정 revised, 계획 plan, 고용 employment, 공업 manufacturing, 과학 science,
과학기술 science and technology, 관계 relations, 교육 education, 교회 church,
국방 national defence, 국왕 king, 국정운영 running the state, 국회 National Assembly,
국회연설 to the Assembly, 군 army, 귀국 your country, 귀빈 honoured guest,
균형발전 balanced development, 극복 overcoming, 금융 finance, 기도 prayer,
기도회 prayer meeting, 국가 national, 조찬 breakfast, 스웨덴 Sweden, 베를린 Berlin,
독 Germany for short, 일 Japan for short,
기술 technology, 기업 company, 나라 country, 남북관계 North–South relations,
내외분 and spouse, 당원 party member, 대책 measures, 대통령 president,
대한민국 Republic of Korea, 독일 Germany, 동지 comrade, 동포 compatriot, 말 words,
말레이시아 Malaysia, 문제 problem, 문화 culture, 물가 prices, 물가안정 price stability, 미 US,
미국 United States, 민족 nation, 민주 democratic, 민주주의 democracy, 방문 visit,
방위 defence, 방한 visit to Korea, 복구 recovery, 복지 welfare, 본인 formal I,
북한 North Korea, 북한공산 North Korean communist, 사람 person, 사업 project,
사회 society, 사회간접 social overhead, 사회간접자본 infrastructure, 산업 industry,
새해 new year, 생각 thought, 선거 election, 성장 growth, 세계 world, 소련 Soviet Union,
수상 premier, 수출 exports, 시책 measure, 신년사 New Year, 안정 stability,
양국 both countries, 여성 women, 역사 history, 예산 budget, 예산안 budget bill,
올림픽 Olympics, 위기 crisis, 의료 medicine, 의원 legislator, 이북 the North,
일류국가 first-rate nation, 일본 Japan, 일자리 jobs, 자본 capital, 자유 freedom,
재정 public finance, 정보 information, 정책 policy, 정치 politics, 조국 homeland,
지원 support, 총리 prime minister, 추가 supplementary, 추가경정예산 supplementary budget,
추진 promotion, 취임사 inaugural, 태세 readiness, 통일 unification, 투자 investment,
편성 drawing up, 평화 peace, 평화통일 peaceful unification, 폐하 Majesty, 하나님 God,
학교 school, 한 Korea, 해 year, 행정 administration, 혁신 innovation, 협력 cooperation,
협력관계 partnership, 확대 expansion, 환경 environment, 환영사 welcome, 회의 meeting
"""
ENGLISH = dict(pair.strip().split(" ", 1) for pair in _PAIRS.split(","))
SPEECH_KINDS = ["취임사", "신년사", "국회연설", "환영사"]


def gloss(words: Iterable[str]) -> str:
    """The words, each followed by its English."""
    return ", ".join(f"{word} ({ENGLISH[word]})" for word in words)
